// Finds the secrets in what passes through a recording, and takes them out.
import type { IncomingHttpHeaders } from "node:http";
import { stripVTControlCharacters } from "node:util";
import { environmentSecrets, mask, MASK } from "#core";
import { PLACEHOLDER_KEY } from "../injected/model-stub.mjs";

/** Local servers take any key, and one such as `x` or `none` would match ordinary words. */
const MIN_KEY_LENGTH = 8;

/** Gateways each have their own header or parameter. Taking another for a key costs little, as none is stored. */
const CREDENTIAL_FIELD = /key|auth|token|secret|passw|credential|cookie|^(code|sig|signature|jwt)$/i;

const VARIABLE = /\b([A-Z][A-Z\d_]*)=["']?([^\s"']+)/g;
/** `key` also names keys of the keyboard and of maps, so its value must mix letters and digits, and be no path. */
const AFTER_KEY =
  /(?:key|auth)["']?(?: *[:=] *| )["']?(?=[\w-]*\d)(?=[\w-]*[a-z])([\w-]{12,})(?![\w-]|[./]\w)/gi;

/** The keys that a request carries, in its headers, its query, or a field of its body. */
export function credentialsIn(headers: IncomingHttpHeaders, query: URLSearchParams, body: string): string[] {
  const fields = [...Object.entries(headers), ...query].filter(([name]) => CREDENTIAL_FIELD.test(name));
  const values = fields.flatMap(([, value = []]) => value).flatMap(keysInField);
  return [...values, ...secretFieldsOf(body)].filter(isKey);
}

export function isKey(value: string): boolean {
  return value.length >= MIN_KEY_LENGTH && value !== PLACEHOLDER_KEY;
}

/** A value may be `SCHEME KEY`, the Base64 of `user:KEY`, or a list such as `theme=dark; session=KEY`. */
function keysInField(value: string): string[] {
  const [, scheme = "", rest = ""] = /^(?:([\w-]+) +)?(.*)$/s.exec(value)!;
  if (/^basic$/i.test(scheme)) return [rest, ...Buffer.from(rest, "base64").toString().split(/:(.*)/s)];
  return [rest, ...Array.from(rest.matchAll(/="?([^\s";,=][^\s";,]*)/g), ([, part]) => part!)];
}

/** Only a text that stands directly under the name: a tool's schema may describe a parameter named `password`. */
function secretFieldsOf(body: string): string[] {
  const found: string[] = [];
  try {
    JSON.parse(body, (name, value: unknown) => {
      if (typeof value === "string" && /^\S+$/.test(value) && mask({ [name]: "value" })[name] === MASK)
        found.push(value);
      return value;
    });
  } catch {
    // Such a request cannot be recorded.
  }
  return found;
}

/** The secrets that some data shows, by their shape or by the name that they stand under. */
export function secretsIn(data: unknown): string[] {
  // Masking drops the colours of a text, which would shift what follows them.
  const plain = mapTexts(data, stripVTControlCharacters);
  const [texts, masked] = [leavesOf(plain), leavesOf(mask(plain))];
  const all = texts.join(" ");
  return [
    ...texts.flatMap((text, at) => maskedParts(text, masked[at] ?? text)),
    ...[...all.matchAll(VARIABLE)].flatMap(([, name, value]) => environmentSecrets({ [name!]: value })),
    ...Array.from(all.matchAll(AFTER_KEY), ([, value]) => value!),
  ].filter((secret) => secret !== MASK);
}

function leavesOf(data: unknown): string[] {
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(leavesOf) : [String(data)];
}

/** The parts of `text` in whose place `masked` has the placeholder. */
function maskedParts(text: string, masked: string): string[] {
  const [first = "", ...kept] = masked.split(MASK);
  let at = first.length;
  return kept.map((next, index) => {
    const end = index === kept.length - 1 ? text.length - next.length : text.indexOf(next, at + 1);
    const part = text.slice(at, end);
    at = end + next.length;
    return part;
  });
}

/** A copy of `value` without these keys, which may have any shape, and without any other secret that is recognised. */
export function withoutCredentials<T>(value: T, credentials: Iterable<string>): T {
  return mask(withoutValues(value, credentials));
}

/** A copy of `value` with the placeholder for each of these texts, also where a URL or JSON has escaped it. */
export function withoutValues<T>(value: T, secrets: Iterable<string>): T {
  const spellings = [...secrets].flatMap((it) => [
    it,
    JSON.stringify(it).slice(1, -1),
    encodeURIComponent(Buffer.from(it).toString()),
  ]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  return mapTexts(value, (text) => longestFirst.reduce((rest, key) => rest.replaceAll(key, MASK), text));
}

/** Changes each string of some data, and each key. */
function mapTexts<T>(data: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(data), (_name, item: unknown) => {
    if (typeof item === "string") return change(item);
    if (typeof item !== "object" || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([name, child]) => [change(name), child]));
  }) as T;
}
