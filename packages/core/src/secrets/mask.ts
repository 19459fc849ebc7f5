import { precedesSecret, environmentSecrets, isSecretKey, MASK } from "./names.js";
import { maskText } from "./mask-text.js";
import { toPlainData } from "./plain-data.js";
import { DESCRIBING_FIELDS, isPublicToken, kindOfToken } from "./tokens.js";

const MAX_DEPTH = 200;

/**
 * A copy of `value` without its secrets: whatever stands under a secret's name, at any depth, and in
 * every text the known shapes of credentials and the values of secret-looking environment variables.
 * The copy is plain data that `JSON.stringify` accepts.
 */
export function mask<T>(value: T): T {
  let known: string[] | undefined;
  const secrets = (): string[] => (known ??= environmentSecrets());
  const parents = new Set<object>();

  const visit = (item: unknown, secretKey: string | undefined): unknown => {
    if (typeof item === "string")
      return secretKey && item !== "" && !isPublicToken(secretKey, item) ? MASK : maskText(item, secrets);
    if (typeof item === "number") return secretKey && !isCount(secretKey, item) ? MASK : item;
    if (typeof item === "bigint") return visit(String(item), secretKey);
    if (typeof item !== "object" || item === null) return item;
    if (parents.has(item) || parents.size > MAX_DEPTH) return "[nested]";
    parents.add(item);
    const copy = visitObject(toPlainData(item), secretKey);
    parents.delete(item);
    return copy;
  };

  const visitObject = (item: unknown, secretKey: string | undefined): unknown => {
    if (typeof item !== "object" || item === null) return visit(item, secretKey);
    if (Array.isArray(item)) {
      return item.map((child, at) =>
        visit(child, precedesSecret(item[at - 1]) ? stricter(secretKey, item[at - 1]) : secretKey),
      );
    }
    const isDescribed =
      secretKey && kindOfToken(secretKey) === "ambiguous" && DESCRIBING_FIELDS.some((it) => it in item);
    const outer = isDescribed ? undefined : secretKey;
    return Object.fromEntries(
      Object.entries(item).map(([key, child]) => {
        const name = key === "value" ? (nameOfPair(item) ?? key) : key;
        return [maskText(key, secrets), visit(child, isSecretKey(name) ? stricter(outer, name) : outer)];
      }),
    );
  };

  return visit(value, undefined) as T;
}

/** Under `credentials`, a `token` is one whatever it looks like. */
function stricter(outer: string | undefined, inner: string): string {
  return outer !== undefined && kindOfToken(outer) === "credential" && kindOfToken(inner) !== "credential"
    ? outer
    : inner;
}

/** Variables and headers often travel as `{ name, value }`. */
function nameOfPair({ name, key }: { name?: unknown; key?: unknown }): string | undefined {
  return [name, key].find((it) => typeof it === "string");
}

/** `tokens: 12000` and `secret: 3` count things; `password: 1234` does not. */
function isCount(key: string, value: number): boolean {
  if (isPublicToken(key, String(value))) return true;
  return /tokens$/i.test(key) || (Math.abs(value) < 1000 && !/pass|pwd/i.test(key));
}
