import { MASK, SECRET_NAME } from "./names.js";
import { DESCRIBING_FIELDS, isPublicToken, kindOfToken, nameEndingAt } from "./tokens.js";

/** A secret's name with a list or an object under it, in JSON; or with a block of text, in YAML. */
const OPENING = new RegExp(`${SECRET_NAME}(?:": ?[[{]|: [|>][+-]?\\r?\\n)`, "gi");
const JSON_PART = /"(?:\\.|[^"\\\n])*"(\s*:)?|[[\]{}]/g;
const DESCRIBES = new RegExp(`"(?:${DESCRIBING_FIELDS.join("|")})":`);
/** JSON that was cut short never closes, and must not hide all that follows it. */
const MAX_NESTED_LENGTH = 4096;

/** Hides the values that stand below a secret's name, where the name is not beside them. */
export function maskNested(text: string): string {
  if (!/": ?[[{]|: [|>]/.test(text)) return text;
  let [masked, done] = ["", 0];
  for (const { 0: opening, index } of text.matchAll(OPENING)) {
    if (index < done) continue;
    const isBlock = opening.endsWith("\n");
    const before = text.slice(Math.max(0, index - 200), index);
    // A lockfile's "node_modules/js-tokens" is a path.
    if (!isBlock && !/"[\w -]*$/.test(before)) continue;
    const start = index + opening.length - (isBlock ? 0 : 1);
    const rest = text.slice(start, start + MAX_NESTED_LENGTH);
    const name = nameEndingAt(text, index + opening.search(/"?:/));
    const { length, hidden } = isBlock ? yamlBlock(rest, before) : jsonValue(rest, name);
    // Secrets inside such a record have names of their own, which are found next.
    if (kindOfToken(name) === "ambiguous" && DESCRIBES.test(hidden)) continue;
    masked += text.slice(done, start) + hidden;
    done = start + length;
  }
  return masked + text.slice(done);
}

interface Span {
  length: number;
  hidden: string;
}

/** The lines that are indented further than their name. In a diff, each line begins with a sign. */
function yamlBlock(text: string, beforeName: string): Span {
  const depth = /^[ +-]*/.exec(beforeName.slice(beforeName.lastIndexOf("\n") + 1))![0].length;
  const [block] = new RegExp(`^(?:[ +-]{${depth}} .*(?:\\r?\\n|$)|\\r?\\n)*`).exec(text)!;
  return { length: block.length, hidden: block.replace(/^([+-]? +)\S.*/gm, `$1${MASK}`) };
}

function jsonValue(text: string, name: string): Span {
  let [depth, length] = [0, text.length];
  for (const { 0: part, index } of text.matchAll(JSON_PART)) {
    if (part === "[" || part === "{") depth++;
    if ((part === "]" || part === "}") && --depth === 0) {
      length = index + 1;
      break;
    }
  }
  const hidden = text
    .slice(0, length)
    .replace(JSON_PART, (part, isKey) =>
      isKey || part.length <= 2 || isPublicToken(name, part.slice(1, -1)) ? part : `"${MASK}"`,
    );
  return { length, hidden };
}
