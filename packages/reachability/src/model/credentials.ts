import type { IncomingHttpHeaders } from "node:http";
import { mask, MASK } from "#core";
import { PLACEHOLDER_KEY } from "../injected/model-stub.mjs";

/** Local servers take any key, and one such as `x` or `none` would match ordinary words. */
const MIN_KEY_LENGTH = 8;

/** The keys that a request carries, in its headers or its query. */
export function credentialsIn(headers: IncomingHttpHeaders, query: URLSearchParams): string[] {
  const fields = [...Object.entries(headers), ...query];
  return fields
    .filter(([name]) => /(^|-)key$/.test(name) || mask({ [name]: "value" })[name] === MASK)
    .flatMap(([, value = []]) => value)
    .map((value) => value.replace(/^(Bearer|Basic) +/i, ""))
    .filter((value) => value.length >= MIN_KEY_LENGTH && value !== PLACEHOLDER_KEY);
}

/** A copy of `value` without these keys, which may have any shape, and without any other secret that is recognised. */
export function withoutCredentials<T>(value: T, credentials: Iterable<string>): T {
  const longestFirst = [...credentials].sort((a, b) => b.length - a.length);
  const hide = (text: string): string => longestFirst.reduce((rest, key) => rest.replaceAll(key, MASK), text);
  const hidden = JSON.parse(JSON.stringify(value), (_name, item: unknown) => {
    if (typeof item === "string") return hide(item);
    if (typeof item !== "object" || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([name, child]) => [hide(name), child]));
  }) as T;
  return mask(hidden);
}
