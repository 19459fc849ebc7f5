import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import type { z } from "zod";
import { GateError } from "./errors.js";
import { explainIssue } from "./schema-issues.js";
import { decodeText } from "./text.js";

// Loaded on first use, which keeps it out of the commands that read no such file.
const jsonc = (): typeof Jsonc => createRequire(import.meta.url)("jsonc-parser") as typeof Jsonc;

/** What a decoder gives for bytes that it cannot read. */
const REPLACEMENT = "\ufffd";

/** What the parser calls an invalid symbol, by how it starts. Some of these look right on a screen. */
const SLIPS: [start: RegExp, name: string][] = [
  [/^```/, "a Markdown fence"],
  [/^['‘’“”„]/, 'a text needs straight double quotes: "'],
  [/^(?![ \t\r\n])[\s\p{Cf}]/u, "a no-break space or an invisible character"],
  [/^(?:NaN|-?Infinity|undefined|None|True|False)\b/, "the only bare words are true, false and null"],
];

/**
 * Reads a JSON file that a person typed: a BOM, CRLF, comments and trailing commas are fine. An error
 * names the file, the line and column, and the nearest valid key. A repeated key is refused, since
 * two readers could disagree on which one counts.
 */
export function parseJsonFile<Schema extends z.ZodType>(
  file: string,
  bytes: Uint8Array,
  schema: Schema,
): z.output<Schema> {
  const text = decodeText(bytes);
  const refuse = (offset: number, cause: string, remedy: string): never => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new GateError(`${file}:${lines.length}:${lines.at(-1)!.length + 1}: ${cause}`, remedy);
  };
  const { parseTree, printParseErrorCode, findNodeAtLocation, getNodeValue } = jsonc();
  const errors: Jsonc.ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0] || !root) {
    const code = errors[0] ? printParseErrorCode(errors[0].error) : "ValueExpected";
    const words = code.replace(/\B[A-Z](?=[a-z])/g, " $&").toLowerCase();
    const offset = errors[0]?.offset ?? 0;
    const slip = SLIPS.find(([start]) => start.test(text.slice(offset)))?.[1];
    if (text.trim() === "") refuse(0, "the file is empty.", "Write a JSON object in it.");
    return refuse(offset, `not valid JSON (${slip ?? words}).`, "Correct the syntax at that place.");
  }
  const repeated = findRepeatedKey(root);
  if (repeated) refuse(repeated.offset, `the key "${repeated.value}" appears twice.`, "Keep one of the two.");
  const result = schema.safeParse(getNodeValue(root), { reportInput: true });
  if (result.success) {
    // With a letter lost, a path would silently match no file. In a comment, the loss does no harm.
    if (text.includes(REPLACEMENT) && !isUtf8(bytes) && JSON.stringify(result.data).includes(REPLACEMENT))
      refuse(text.indexOf(REPLACEMENT), "this character is not in UTF-8.", "Save the file as UTF-8.");
    return result.data;
  }
  const { path, cause, remedy } = explainIssue(schema, result.error.issues);
  let node: Jsonc.Node | undefined;
  for (let depth = path.length; !node; depth--) node = findNodeAtLocation(root, path.slice(0, depth));
  return refuse((node.parent?.type === "property" ? node.parent : node).offset, cause, remedy);
}

function findRepeatedKey(root: Jsonc.Node): Jsonc.Node | undefined {
  const nodes = [root];
  for (const node of nodes) {
    const seen = new Set<unknown>();
    for (const child of node.children ?? []) {
      const key = child.type === "property" ? child.children?.[0] : undefined;
      if (key && seen.has(key.value)) return key;
      if (key) seen.add(key.value);
      nodes.push(child);
    }
  }
  return undefined;
}
