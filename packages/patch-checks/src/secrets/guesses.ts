import type { Secret } from "./scanner.js";

/** The tool of a secret that has no known format, and is only suspected from its name and its looks. */
export const GUESS = "names and randomness";

const NAMED =
  /(?:secret|passw(?:or)?d|token|(?:api|access|private|secret|signing)[_-]?key)["']?[ \t]*(?::[ \t]*string[ \t]*=|:=|[:=]|\?\?|\|\|)[ \t]*["'`]?([\w+/=-]{20,200})(?=["'`\r\n]|$)/dgi;
const IN_URL = /:\/\/[\w.-]{0,80}:([\w+%=-]{16,200})@/dg;
const HEX = /^([a-z]{2,8}[_-]|0x)?[\da-f]{32,}$/i;
/** The address of a contract, which is public. */
const ADDRESS = /^0x[\da-f]{40}$/i;

export function guessSecrets(text: string): Secret[] {
  return [...text.matchAll(NAMED), ...text.matchAll(IN_URL)]
    .filter((match) => looksRandom(match[1]!))
    .map((match) => ({ kind: "RandomValue", tool: GUESS, offset: match.indices![1]![0], value: match[1]! }));
}

/** Words change between capitals, small letters and digits seldom, and random text every other character. */
function looksRandom(value: string): boolean {
  if (new Set(value).size < 12 || ADDRESS.test(value)) return false;
  if (HEX.test(value)) return true;
  const runs = value.match(/[A-Z]+|[a-z]+|\d+/g) ?? [];
  return /\d/.test(value) && /[A-Z]/.test(value) && /[a-z]/.test(value) && runs.length >= 0.42 * value.length;
}
