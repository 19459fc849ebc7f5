import { isTypeScriptPath } from "#core";
import { parse, ts } from "../syntax.js";
import { functionNodes } from "./list.js";

/** Each is one line, without its semicolon. */
export interface Statements {
  inModule: string;
  /** @param start As in a `SourceFunction`. */
  inFunction(start: number): string;
}

type Insertion = [offset: number, text: string];

/** A comment that has no effect after the first statement. */
const PRAGMA = /^\/\/\/\s*<|@(jsx|ts-(no)?check|ts-self-types)|deno-\w+-ignore-file/;

export function insertStatements(path: string, text: string, statements: Statements): string {
  const file = parse(path, text);
  const insertions = [
    ...functionNodes(file).flatMap((it) => inBody(it.body!, statements.inFunction(it.getStart(file)), file)),
    // Last, since an arrow function may end at the same offset, and the sort keeps the order of equals.
    inModule(file, statements.inModule),
  ].sort(([a], [b]) => a - b);
  let from = 0;
  const parts = insertions.map(([offset, inserted]) => text.slice(from, (from = offset)) + inserted);
  return parts.join("") + text.slice(from);
}

function inBody(body: ts.ConciseBody, statement: string, file: ts.SourceFile): Insertion[] {
  if (ts.isBlock(body))
    return [[leading(body.statements, isDirective)?.end ?? body.statements.pos, `;${statement};`]];
  // A block, since parentheses would join the next line to the body where a semicolon is left out.
  return [
    [body.getStart(file), `{${statement};return `],
    [body.end, "}"],
  ];
}

/** It runs before any other statement, and stands below the pragmas. */
function inModule(file: ts.SourceFile, statement: string): Insertion {
  const [first] = file.statements;
  if (!first) return [file.text.length, `\n;${statement};`];
  const head = leading(file.statements, (it) => isDirective(it) || ts.isImportDeclaration(it));
  if (head) return [head.end, `;${statement};`];
  // In JavaScript a doc comment gives the first statement its types, and counts only at the start of a line.
  const comments = isTypeScriptPath(file.fileName) ? [] : (ts.getLeadingCommentRanges(file.text, 0) ?? []);
  const lastPragma = comments.findLastIndex(({ pos, end }) => PRAGMA.test(file.text.slice(pos, end)));
  const docComment = comments.slice(lastPragma + 1).find(({ pos }) => file.text.startsWith("/**", pos));
  return docComment ? [docComment.pos, `;${statement};\n`] : [first.getStart(file), `;${statement};`];
}

/** The last of the statements at the start that pass the test. */
function leading(
  statements: readonly ts.Statement[],
  test: (statement: ts.Statement) => boolean,
): ts.Statement | undefined {
  const other = statements.findIndex((it) => !test(it));
  return statements[(other === -1 ? statements.length : other) - 1];
}

/** Such as "use strict", which has no effect after another statement. */
function isDirective(statement: ts.Statement): boolean {
  return ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression);
}
