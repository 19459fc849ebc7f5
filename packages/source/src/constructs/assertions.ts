import { ts } from "../syntax.js";
import { declarationOf, importOf, unwrap } from "./bindings.js";

const ASSERTS =
  /^(t\.)?(assert|expect)([A-Z]\w*)?\b|^t\.(is|not|true|false|ok|like|\w*[eE]qual|throws\w*|match)$/;
const ASSERTION_MODULE = /^(node:)?assert(\/strict)?$/;
const CONSTANT = /^(true|false|null|undefined|-?[\d.]+|"[^"]*"|'[^']*')$/;

/** The text of the assertion that this call starts, without white space. One that cannot fail is none. */
export function assertionAt(call: ts.CallExpression): string | undefined {
  const callee = unwrap(call.expression);
  const root = ts.isPropertyAccessExpression(callee) ? callee.expression : callee;
  const isPlain =
    ts.isIdentifier(root) || (ts.isPropertyAccessExpression(root) && ts.isIdentifier(root.expression));
  if (!isPlain) return undefined;
  const name = callee.getText();
  if (!ASSERTS.test(name) && !isImportedAssertion(root)) return undefined;
  // `expect.any(String)` and its like are arguments of an assertion.
  if (name.startsWith("expect.") && !/^expect\.(soft|poll|fail|unreachable)$/.test(name)) return undefined;
  let whole: ts.Node = call;
  while (continuesChain(whole)) whole = whole.parent;
  if (name === "expect" && whole === call) return undefined;
  const isLibrary = /^(expect$|assert(\.|$)|t\.)/.test(name) && !/\.(fail|unreachable)$/.test(name);
  if (isLibrary && call.arguments.every((argument) => CONSTANT.test(argument.getText()))) return undefined;
  return whole.getText().replace(/\s+/g, "");
}

function isImportedAssertion(root: ts.Node): boolean {
  const declaration = ts.isIdentifier(root) ? declarationOf(root) : undefined;
  return ASSERTION_MODULE.test((declaration && importOf(declaration)?.specifier) ?? "");
}

function continuesChain(node: ts.Node): boolean {
  const { parent } = node;
  return (ts.isPropertyAccessExpression(parent) || ts.isCallExpression(parent)) && parent.expression === node;
}
