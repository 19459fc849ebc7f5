import { parse, ts } from "../syntax.js";

/** Ways to load or compile code that no import shows. */
const LOADERS = /^(require|eval|Function|createRequire|getBuiltinModule|mainModule|_load|dlopen)$/;

export function listImports(path: string, text: string): (string | undefined)[] {
  const specifiers: (string | undefined)[] = [];
  const add = (node: ts.Node | undefined): void =>
    void specifiers.push(node && ts.isStringLiteralLike(node) ? node.text : undefined);
  const nodes: ts.Node[] = [parse(path, text)];
  for (const node of nodes) {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) {
      if (node.moduleSpecifier) add(node.moduleSpecifier);
    } else if (ts.isExternalModuleReference(node)) {
      add(node.expression);
    } else if (ts.isCallExpression(node) && isLoad(node.expression)) {
      add(node.arguments[0]);
      nodes.push(...node.arguments);
    } else if (ts.isIdentifier(node) && LOADERS.test(node.text)) {
      add(undefined);
    } else if (!ts.isTypeNode(node)) {
      node.forEachChild((child) => void nodes.push(child));
    }
  }
  return specifiers;
}

function isLoad(callee: ts.Expression): boolean {
  return (
    callee.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === "require")
  );
}
