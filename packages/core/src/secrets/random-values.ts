import type { SecretMatch } from "./formats.js";
import { ADDRESS } from "./tokens.js";

const ASSIGNED =
  /(?:secret|passw(?:or)?d|token|(?:api|access|private|secret|signing)[_-]?key)["']?[ \t]*(?::[ \t]*string[ \t]*=|:=|=>|[:=]|\?\?|\|\|)[ \t]*["'`]?([\w+/=-]{20,200})(?=["'`\r\n]|$)/dgi;
const IN_URL = /:\/\/[\w.-]{0,80}:([\w+%=-]{16,200})@/dg;
const HEX = /^([a-z]{2,8}[_-]|0x)?[\da-f]{32,}$/i;

/** Values of no known format that look random, and are used as a password, a token or a key. */
export function findRandomValues(text: string): SecretMatch[] {
  return [...text.matchAll(ASSIGNED), ...text.matchAll(IN_URL)]
    .filter((match) => looksRandom(match[1]!))
    .map((match) => ({ kind: "RandomValue", offset: match.indices![1]![0], value: match[1]! }));
}

/** Words seldom switch between capitals, small letters and digits. Random Base64 does at most characters. */
function looksRandom(value: string): boolean {
  if (new Set(value).size < 12 || ADDRESS.test(value)) return false;
  if (HEX.test(value)) return true;
  const runs = value.match(/[A-Z]+|[a-z]+|\d+/g) ?? [];
  return /\d/.test(value) && /[A-Z]/.test(value) && /[a-z]/.test(value) && runs.length >= 0.42 * value.length;
}
