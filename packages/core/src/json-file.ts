import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import type { z } from "zod";
import { GateError } from "./errors.js";
import { explainIssue } from "./schema-issues.js";
import { decodeText } from "./text.js";

// Loaded on first use, which keeps it out of the commands that read no such file.
const jsonc = (): typeof Jsonc => createRequire(import.meta.url)("jsonc-parser") as typeof Jsonc;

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
    return refuse(errors[0]?.offset ?? 0, `not valid JSON (${words}).`, "Correct the syntax at that place.");
  }
  const repeated = findRepeatedKey(root);
  if (repeated) refuse(repeated.offset, `the key "${repeated.value}" appears twice.`, "Keep one of the two.");
  const result = schema.safeParse(getNodeValue(root), { reportInput: true });
  if (result.success) return result.data;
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
