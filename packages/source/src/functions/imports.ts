import { declarationOf, unwrap } from "../constructs/bindings.js";
import { parse, ts } from "../syntax.js";

/** Globals that load or compile code. */
const LOADING_GLOBALS = new Set(["require", "eval", "Function"]);

/** The members through which `globalThis`, `process` and `node:module` do the same. */
const LOADING_MEMBERS = new Set([
  ...LOADING_GLOBALS,
  "createRequire",
  "getBuiltinModule",
  "mainModule",
  "_load",
  "dlopen",
]);

/** What a script imports or requires. `undefined` stands for code that it may load without naming it. */
export function listImports(path: string, text: string): (string | undefined)[] {
  const specifiers: (string | undefined)[] = [];
  const add = (node: ts.Node | undefined): void =>
    void specifiers.push(node && ts.isStringLiteralLike(node) ? node.text : undefined);
  const nodes: ts.Node[] = [parse(path, text)];
  for (const node of nodes) {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) {
      if (node.moduleSpecifier && !isTypeOnly(node)) add(node.moduleSpecifier);
    } else if (ts.isExternalModuleReference(node)) {
      add(node.expression);
    } else if (ts.isCallExpression(node) && isImportOrRequire(node.expression)) {
      add(node.arguments[0]);
      nodes.push(...node.arguments);
    } else if (ts.isIdentifier(node)) {
      if (LOADING_MEMBERS.has(node.text) && mayLoad(node)) add(undefined);
    } else if (!ts.isTypeNode(node)) {
      node.forEachChild((child) => void nodes.push(child));
    }
  }
  return specifiers;
}

function isTypeOnly(node: ts.ImportDeclaration | ts.ExportDeclaration): boolean {
  return ts.isExportDeclaration(node)
    ? node.isTypeOnly
    : node.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword;
}

function isImportOrRequire(callee: ts.Expression): boolean {
  if (callee.kind === ts.SyntaxKind.ImportKeyword) return true;
  return ts.isIdentifier(callee) && callee.text === "require" && !isOwnDefinition(callee);
}

/** A name may stand for the real loader unless the script shows that it stands for something else. */
function mayLoad(name: ts.Identifier): boolean {
  const { parent } = name;
  if (ts.isPropertyAccessExpression(parent) && parent.name === name)
    return !isOwnDefinition(parent.expression);
  // Destructuring reads a member, as in `const { _load: load } = Module`.
  if (ts.isBindingElement(parent)) return true;
  if (ts.isPropertyAssignment(parent) && parent.name === name) return isAssignmentTarget(parent.parent);
  if (ts.isShorthandPropertyAssignment(parent) && isAssignmentTarget(parent.parent)) return true;
  const declares = (parent as ts.NamedDeclaration).name === name && !ts.isShorthandPropertyAssignment(parent);
  return !declares && !isOwnDefinition(name);
}

/** A function, a class, an instance of that class, or an object literal without spreads, that this script has defined by then. */
function isOwnDefinition(expression: ts.Node): boolean {
  const value = unwrap(expression);
  if (ts.isNewExpression(value)) return isOwnDefinition(value.expression);
  if (ts.isObjectLiteralExpression(value)) return !value.properties.some(ts.isSpreadAssignment);
  const definition = ts.isIdentifier(value) ? declarationOf(value) : value;
  if (definition && ts.isVariableDeclaration(definition)) {
    const { initializer, parent } = definition;
    const isConstant = (parent.flags & ts.NodeFlags.Const) !== 0 && definition.end <= value.pos;
    return isConstant && initializer !== undefined && isOwnDefinition(initializer);
  }
  if (definition && ts.isClassLike(definition)) return !definition.heritageClauses;
  return definition !== undefined && ts.isFunctionLike(definition);
}

function isAssignmentTarget(pattern: ts.Node): boolean {
  const { parent } = pattern;
  if (ts.isPropertyAssignment(parent)) return isAssignmentTarget(parent.parent);
  if (ts.isArrayLiteralExpression(parent)) return isAssignmentTarget(parent);
  return ts.isForOfStatement(parent) || (ts.isBinaryExpression(parent) && parent.left === pattern);
}
