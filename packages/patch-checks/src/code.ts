import { findConstructs, isSourcePath, type Constructs } from "#source";
import type { FileText } from "./files.js";

const NOTHING: Constructs = { strings: [], evaluations: [], stubs: [] };

/** Every finding that needs a syntax tree has one of these in the file's text. */
const TELLTALES = [
  /\b(eval|vm|runIn(New|This)Context|sudo|doas|pkexec|mkfs|curl|wget|iwr|irm|Invoke|Remove-Item)\b/,
  // Not a type, a word of a sentence, or the argument of a matcher.
  /(?<!(?:\w\??:|instanceof|\bas) |\.any\()\bFunction\b(?! (?!as |satisfies )\w)|\bFunction\s*\(|[)}]\.constructor\b/,
  // Commands end at a space or a quote. `rm(path)` is the file system's, and counts only at the root or at home.
  /(?<![\w.$-])(rm|dd)(["'`]|\s+[^\s}])|\b(rm|rmdir|remove)(Sync)?\(\s*(["'`]\/["'`]|[\w.]*home)/i,
  // A quote or a brace may stand for the dot or slash, which another part of the string then brings.
  /(["'`}/]|(?<![\w)\]?])\.|-)(etc|ssh|gnupg|aws|kube|docker|netrc|credentials|environ)\b/,
  /\bid_(rsa|[a-z]*dsa|ed25519)/,
  /not[\s_-]*((yet|been)[\s_-]*){0,2}implemented|unimplemented|implement me|["'`](todo|tbd|stub)["'`:]/i,
  /["'`].{0,200}\bTODO\b/,
  // A TODO that may be all of a body: only comments and a `return` stand between it and a closing brace.
  /\b(TODO|FIXME)\b(.{0,400}\r?\n\s*(?=\/[/*]|\*|void |return\b|\})){0,40}(.{0,400})\}/,
];
const ESCAPE = /\\(?:u\{([\da-f]+)\}|u([\da-f]{4})|x([\da-f]{2})|([0-3][0-7]{0,2}|[4-7][0-7]?)|(\r\n|[^]))/gi;

const parsed = new WeakMap<FileText, Promise<Constructs>>();

export function isCode({ path, text, isLink }: FileText): boolean {
  return !isLink && (isSourcePath(path) || /^#!.*\b(node|tsx|bun|deno|zx)\b/.test(text));
}

/** Loading the compiler costs more than all the rest, so a file with no telltale word is not parsed. */
export function constructsOf(file: FileText): Promise<Constructs> {
  const constructs =
    parsed.get(file) ??
    (isCode(file) && mayHoldConstructs(file.text)
      ? findConstructs(file.path, file.text)
      : Promise.resolve(NOTHING));
  parsed.set(file, constructs);
  return constructs;
}

function mayHoldConstructs(text: string): boolean {
  const readings = text.includes("\\") ? [text, text.replace(ESCAPE, decodeEscape)] : [text];
  return readings.some((reading) => TELLTALES.some((pattern) => pattern.test(reading)));
}

function decodeEscape(
  _escape: string,
  ...[braced, wide, byte, octal, other = ""]: (string | undefined)[]
): string {
  const hex = braced ?? wide ?? byte;
  if (hex ?? octal) return String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal!, 8));
  if (/[\r\n\u2028\u2029]/.test(other)) return "";
  return "bfnrtv".includes(other) ? "\n" : other;
}
