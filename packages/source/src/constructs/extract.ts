import { symbolOf } from "../names.js";
import { lineOf, parse, ts } from "../syntax.js";
import { descendants, qualifiedName, unwrap } from "./bindings.js";
import { findStrings } from "./strings.js";
import type { Constructs, Evaluation } from "./types.js";

const EVALUATOR = /^(eval|Function)(?:\.(?:call|apply|bind))?$/;
const VM_CALL =
  /^vm\.(?:.*\.)?(run\w*|compileFunction|Script|SourceTextModule)$|\.(runIn(?:New|This)Context)$/;
const UNFINISHED = /not[\s_-]*(yet[\s_-]*)?implemented|unimplemented|implement me|["'`](todo|tbd)["'`:]/i;
const LEFT_FOR_LATER = /\/[/*][\s*]*(TODO|FIXME)\b/;

export function extractConstructs(path: string, text: string): Constructs {
  const file = parse(path, text);
  const nodes = descendants(file);
  return {
    strings: findStrings(nodes, file),
    evaluations: nodes.flatMap((node) => evaluationAt(node, file)),
    stubs: nodes.filter(isStub).map((node) => ({ symbol: symbolOf(node), line: lineOf(node, file) })),
  };
}

function evaluationAt(node: ts.Node, file: ts.SourceFile): Evaluation[] {
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return [];
  const callee = qualifiedName(node.expression);
  const vm = VM_CALL.exec(callee);
  // `lines.map(eval)` evaluates as surely as a call does.
  const passed = node.arguments?.some(
    (argument) => ts.isIdentifier(argument) && qualifiedName(argument) === "eval",
  );
  const name = vm ? `vm.${vm[1] ?? vm[2]}` : passed ? "eval" : EVALUATOR.exec(callee)?.[1];
  if (name === undefined) return [];
  return [
    { name: name === "Function" ? "new Function" : name, line: lineOf(node, file), text: node.getText() },
  ];
}

function isStub(node: ts.Node): boolean {
  const body = ts.isFunctionLike(node) ? (node as ts.FunctionLikeDeclaration).body : undefined;
  if (!body) return false;
  if (!ts.isBlock(body)) return rejectsAsUnfinished(body);
  const [only, second] = body.statements.filter((statement) => !silencesLinter(statement));
  if (second) return false;
  if (only && ts.isThrowStatement(only)) return saysUnfinished(only.expression);
  if (only && !ts.isReturnStatement(only)) return false;
  if (only?.expression && rejectsAsUnfinished(only.expression)) return true;
  const returned = only?.expression?.getText() ?? "";
  return (
    /^(|null|undefined|true|false|0|""|''|\[\]|\{\})$/.test(returned) && LEFT_FOR_LATER.test(body.getText())
  );
}

/** `void unusedParameter;` */
function silencesLinter(statement: ts.Statement): boolean {
  if (!ts.isExpressionStatement(statement) || !ts.isVoidExpression(statement.expression)) return false;
  return ts.isIdentifier(statement.expression.expression);
}

function rejectsAsUnfinished(expression: ts.Node): boolean {
  const node = unwrap(expression);
  return ts.isCallExpression(node) && node.expression.getText() === "Promise.reject" && saysUnfinished(node);
}

function saysUnfinished(error: ts.Node): boolean {
  const text = error.getText();
  return UNFINISHED.test(text) || /\bTODO\b/.test(text);
}
