import { parse, ts } from "../syntax.js";

export interface NameUse {
  offset: number;
  /** The top-level variable whose value mentions the name. */
  variable?: string;
}

/** Where a file mentions a name as a value: not where it declares, imports or exports it. */
export function findUses(path: string, text: string, name: string): NameUse[] {
  const file = parse(path, text);
  const uses: NameUse[] = [];
  const nodes: ts.Node[] = [file];
  for (const node of nodes) {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isInterfaceDeclaration(node))
      continue;
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) continue;
    node.forEachChild((child) => void nodes.push(child));
    if (!ts.isMemberName(node) || node.text !== name) continue;
    const { parent } = node;
    const isReference = ts.isPropertyAccessExpression(parent) || ts.isShorthandPropertyAssignment(parent);
    if (!isReference && (parent as ts.NamedDeclaration).name === node) continue;
    const holder = ts.findAncestor(node, ts.isVariableDeclaration)?.name;
    uses.push({
      offset: node.getStart(file),
      ...(holder && ts.isIdentifier(holder) && { variable: holder.text }),
    });
  }
  return uses.sort((a, b) => a.offset - b.offset);
}
