import { stripVTControlCharacters } from "node:util";
import { ANY_TOKEN, PRIVATE_KEY } from "./formats.js";
import { maskNested } from "./mask-nested.js";
import { MASK, SECRET_NAME, MIN_VALUE_LENGTH } from "./names.js";
import { findRandomValues } from "./random-values.js";
import { isPublicToken, kindOfToken, nameEndingAt } from "./tokens.js";

/** A token starts a word, or follows an escaped line break, as it does inside JSON. */
const TOKEN = new RegExp(String.raw`(?:(?<![A-Za-z])|(?<=\\[nrt]))(?:${ANY_TOKEN.source})`, "g");
/** Tells a key that was cut short from code that only mentions its first line. */
const KEY_MATERIAL = /(?=[a-z\d+/]{0,23}[A-Z])[A-Za-z\d+/]{24}/;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,256}@/g;
/** In each, the first group is the label, which stays. The rest is the secret. */
const AFTER_A_LABEL = [
  /(:\/\/)(?:[\w-]{20,256}(?=@)|[^\s/:@]{1,256}(?=:x-oauth-basic@))/g,
  /([?&](?:key|sig|signature|auth)=)[\w%+/=-]{16,}/gi,
  /(\bcookie: )[\w.-]{1,256}=[^\r\n"'`\\]+/gi,
  /( (?:-u|--user) [\w.@-]{1,256}:)(?!\d+\s)[^\s"'$][^\s"']{5,}/g,
];
/** In each, the first group stays, the second is the name within it, and the third is the value. */
const AFTER_A_NAME = [
  `(<([\\w:-]{0,30}?${SECRET_NAME})>)([^<\\r\\n]{1,4096})(?=</)`,
  `("(?:name|key)": ?"([\\w-]{0,60}?${SECRET_NAME})",\\s{0,80}"value": ?")((?:\\\\.|[^"\\\\\\n])+)`,
  `((--[\\w-]{0,30}?${SECRET_NAME}) )(?=\\S{0,64}\\d)([^\\s"'<$-]\\S{5,})`,
].map((source) => new RegExp(source, "gi"));
const HEADER =
  /\b((?:authorization["']?\s?[:=]\s?["']?(?:basic|token|bearer)|bearer(?= [\w.~+/-]{0,64}\d)) )[\w.~+/=-]{6,}/gi;
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME})(\\\\?["']?(?:: string)?[ \\t]{0,8}[:=][ \\t]{0,8})` +
    `(?:(\\\\?["'\`])((?:\\\\.|[^\\\\\\n]){1,4096}?)\\3|([^\\s"'\`,;&=>{[(][^\\s"'\`,;&]*))`,
  "gi",
);

const KEYWORD =
  /^(?:string|number|boolean|unknown|undefined|null|true|false|bearer|basic|token|await|new|buffer|uint8array)\b/i;
const PLACEHOLDER = /^(?:KEY|FILE|PATH|VALUE|SECRET|…)[.)]*$/;
const CODE_OR_PATH =
  /^(?:[$<%]|~\/|\.{0,2}\/\w+\/|[\w$.?]+[(<[]|[a-z_$]+(?:\??\.[a-z_$]+)+[)!}]*$|[\w./-]+\.[a-z]{2,4}(?::\d+)*$)/i;

/** Hides secrets in text. Line breaks stay, so line numbers still hold. */
export function maskText(text: string, secrets: () => readonly string[]): string {
  // A colour code between a name and its value would hide the pair. Text with no secret keeps its colours.
  const plain = text.includes("\u001b") ? stripVTControlCharacters(text) : text;
  const masked = maskPlainText(plain, secrets);
  if (masked !== plain) return masked;
  // A terminal link carries its URL inside such a code.
  return plain === text ? text : maskPlainText(text, secrets);
}

function maskPlainText(text: string, secrets: () => readonly string[]): string {
  let masked = text;
  for (const secret of text.length < MIN_VALUE_LENGTH ? [] : secrets()) {
    if (masked.includes(secret)) masked = masked.replaceAll(secret, maskLines);
  }
  for (const pattern of AFTER_A_LABEL) masked = masked.replace(pattern, `$1${MASK}`);
  masked = masked.replace(PRIVATE_KEY.loose, (whole, start: string, body: string, end = "") =>
    end || KEY_MATERIAL.test(body.slice(0, 200)) ? start + maskLines(body) + end : whole,
  );
  // The search is several times faster without its boundary, and most text holds no token.
  if (ANY_TOKEN.test(masked)) masked = masked.replace(TOKEN, MASK);
  for (const pattern of AFTER_A_NAME) masked = masked.replace(pattern, maskNamedValue);
  masked = maskNested(masked)
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(HEADER, `$1${MASK}`)
    .replace(ASSIGNMENT, maskAssignment);
  return findRandomValues(masked)
    .filter(({ offset }) => !isCursor(masked, offset))
    .reduce((result, { value }) => result.replaceAll(value, MASK), masked);
}

function maskNamedValue(whole: string, label: string, name: string, value: string): string {
  return isPublicToken(name, value) ? whole : label + MASK;
}

/** Whether the value at `offset` is assigned to the name of a cursor. */
function isCursor(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - 100), offset).replace(/\W+$/, "");
  return kindOfToken(nameEndingAt(before, before.length)) === "cursor";
}

function maskLines(text: string): string {
  return text.replace(/[^\r\n]+/g, MASK);
}

function maskAssignment(
  whole: string,
  name: string,
  sign: string,
  quote: string | undefined,
  quoted: string | undefined,
  bare: string | undefined,
  at: number,
  text: string,
): string {
  // git's setting names a key file, and the gate's own advice quotes it.
  if (text.startsWith("user.signingkey", at - "user.".length)) return whole;
  // Without quotes, a closing bracket or the end of a sentence sticks to the value.
  if (isPublicToken(nameEndingAt(text, at + name.length), quoted ?? bare!.replace(/[.)}\]]+$/, "")))
    return whole;
  if (quoted !== undefined) {
    const harmless = quoted.startsWith(quote!) || quoted.includes("${");
    return harmless ? whole : `${name}${sign}${quote}${MASK}${quote}`;
  }
  const endsLine = /^[\r\n]?$/.test(text.charAt(at + whole.length));
  return isSecretValue(name, sign, bare!, endsLine) ? `${name}${sign}${MASK}` : whole;
}

/** Without quotes, `password: x` is as often source code or a sentence as it is a setting. */
function isSecretValue(name: string, sign: string, value: string, endsLine: boolean): boolean {
  if (KEYWORD.test(value) || PLACEHOLDER.test(value) || CODE_OR_PATH.test(value)) return false;
  // In an agent's code, tokens are mostly counted and priced.
  if (/tokens$/i.test(name) && /^(?:[\d._]+|[a-zA-Z]+|[A-Z]+(?:_[A-Z\d]+)+)[)}\]]*$/.test(value))
    return false;
  if (/^[\d._]+[)}\]]*$/.test(value)) return value.length > 3 && !value.includes(".");
  if (sign === "=") return true;
  return value.length >= 6 && (endsLine || /\d/.test(value) || /[a-z]-[a-z]/i.test(value));
}
