import { lineOf, parse, ts } from "../syntax.js";
import { assertionAt } from "./assertions.js";
import { declarationOf, descendants, importOf, loadedModule, unwrap } from "./bindings.js";
import type { ImportedName, TestCase, TestFile } from "./types.js";

const TEST = /^([xf]?it|x?test|x?specify|(t|Deno)\.test)(\.|$)/;
const SUITE = /^([xf]?describe|x?context|suite|test\.describe)(\.|$)/;
const MODIFIERS =
  /^(\.(only|skip|todo|ignore|fixme|fails?|failing|skipIf|runIf|if|each|for|concurrent|sequential|serial|parallel))*$/;
const SKIPPED = /^x|\.(skip|todo|ignore|fixme|fails?|failing)\b/;
const RUNS = ["always", "sometimes", "never"] as const;

interface Block {
  isSuite: boolean;
  title: string;
  callback: ts.Node | undefined;
  runs: TestCase["runs"];
  focused: boolean;
}

export function extractTests(path: string, text: string): TestFile {
  const file = parse(path, text);
  const rest: TestCase = { title: "", line: 1, runs: "always", body: "", assertions: [], uses: [] };
  const result: TestFile = { tests: [], focused: [] };
  const enclosing = [{ end: Infinity, test: rest, runs: rest.runs }];
  for (const node of descendants(file)) {
    if (!ts.isCallExpression(node)) continue;
    while (node.pos >= enclosing.at(-1)!.end) enclosing.pop();
    const outer = enclosing.at(-1)!;
    const block = blockAt(node);
    if (!block) {
      const assertion = assertionAt(node);
      if (assertion) outer.test.assertions.push(assertion);
      continue;
    }
    const { title, callback } = block;
    const line = lineOf(node, file);
    const runs = RUNS[Math.max(RUNS.indexOf(outer.runs), RUNS.indexOf(block.runs))]!;
    if (block.focused) result.focused.push({ title, line });
    let { test } = outer;
    if (callback && !block.isSuite) {
      const body = callback.getText().replace(/\s+/g, "");
      result.tests.push((test = { title, line, runs, body, assertions: [], uses: importsUsedBy(callback) }));
    }
    enclosing.push({ end: node.end, test, runs });
  }
  if (rest.assertions.length > 0) {
    result.tests.push({ ...rest, body: rest.assertions.join(), uses: importsUsedBy(file) });
  }
  return result;
}

function blockAt(call: ts.CallExpression): Block | undefined {
  const name = chainOf(call.expression);
  const kind = SUITE.exec(name) ?? TEST.exec(name);
  const [first, ...others] = call.arguments;
  if (!kind || !first || !MODIFIERS.test(name.slice(kind[1]!.length))) return undefined;
  // The first half of `test.each(rows)(title, callback)`.
  if (ts.isCallExpression(call.parent) && call.parent.expression === call) return undefined;
  const callback = call.arguments.find(ts.isFunctionLike) ?? others.find(ts.isIdentifier);
  if (!callback && !ts.isStringLiteralLike(first)) return undefined;
  const options = new Map<string, string>();
  for (const { properties } of call.arguments.filter(ts.isObjectLiteralExpression)) {
    for (const it of properties.filter(ts.isPropertyAssignment))
      options.set(it.name.getText(), it.initializer.getText());
  }
  return {
    isSuite: SUITE.test(name),
    title: ts.isStringLiteralLike(first) ? first.text : first === callback ? "(untitled)" : first.getText(),
    callback,
    runs: whenItRuns(name, options, callback),
    focused: /^f|\.only\b/.test(name) || options.get("only") === "true",
  };
}

/** `test.skipIf(x).each(rows)` gives `test.skipIf.each`. */
function chainOf(callee: ts.Node): string {
  const names: string[] = [];
  for (let node = unwrap(callee); ;) {
    if (ts.isIdentifier(node)) return [node.text, ...names.reverse()].join(".");
    if (ts.isPropertyAccessExpression(node)) names.push(node.name.text);
    else if (ts.isElementAccessExpression(node)) names.push(node.argumentExpression.getText().slice(1, -1));
    else if (!ts.isCallExpression(node) && !ts.isTaggedTemplateExpression(node)) return "";
    node = unwrap(ts.isTaggedTemplateExpression(node) ? node.tag : node.expression);
  }
}

function whenItRuns(
  name: string,
  options: Map<string, string>,
  callback: ts.Node | undefined,
): Block["runs"] {
  const option = options.get("skip") ?? options.get("todo") ?? options.get("ignore") ?? "false";
  if (SKIPPED.test(name) || /^(true$|["'`])/.test(option)) return "never";
  const body = (callback as ts.FunctionLikeDeclaration | undefined)?.body;
  const statements = body && ts.isBlock(body) ? body.statements : [];
  const [first] = statements;
  if (first && statements.length > 1 && ts.isReturnStatement(first)) return "never";
  if (statements.some((statement) => /^\w+\.(skip|todo)\((\)|["'`])/.test(statement.getText())))
    return "never";
  const leavesAtOnce =
    first && ts.isIfStatement(first) && /^\{?\s*(return\b|\w+\.skip\()/.test(first.thenStatement.getText());
  return leavesAtOnce || option !== "false" || /\.(skipIf|runIf|if)\b/.test(name) ? "sometimes" : "always";
}

function importsUsedBy(root: ts.Node): ImportedName[] {
  const uses: ImportedName[] = [];
  const reached = new Set([root]);
  for (const scope of reached) {
    for (const node of descendants(scope)) {
      const loaded = loadedModule(node);
      if (loaded) uses.push({ specifier: loaded.text, name: undefined });
      const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
      if (!declaration) continue;
      const imported = importOf(declaration);
      const { parent } = node;
      const member = ts.isPropertyAccessExpression(parent) ? parent.name.text : undefined;
      if (imported) uses.push(imported, { ...imported, name: member });
      else if (declaration.pos < root.pos || declaration.end > root.end) reached.add(declaration);
    }
  }
  return uses;
}
