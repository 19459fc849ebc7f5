export const MASK = "[masked]";

const NAME_ENDINGS = [
  "passw(?:or)?d",
  "pass[_-]?phrase",
  "secret",
  "token",
  "(?:api|access|secret|private|signing|encryption|master|license|client|session|account)[_ -]?key",
  "mnemonic",
  "(?:seed|recovery)[_ -]?phrase",
  "authorization",
  "credential",
  "cookie",
  "connection[_-]?string",
];

/** The end of a name under which a secret is kept: `apiKey`, `DB_PASSWORD`, `x-auth-token`. */
export const SECRET_NAME = `(?:${NAME_ENDINGS.join("|")}|[_-]pwd|[_-]pass)s?(?:[_-]?(?:value|hash|base|b64|\\d{1,2}))?`;

const SECRET_KEY = new RegExp(`(?:${SECRET_NAME}|^auth|^pwd|^jwt|^bearer)$`, "i");
const SECRET_VARIABLE = /(?:^|_)(?:KEY|PAT|AUTH|DSN|WEBHOOK(?:_URL)?|TOKEN_.*|SECRET_.*|PASSWORD_.*)$/i;
const NOT_A_SECRET = /^(?:[/~.].*\/.*|\d+|true|false|enabled|disabled|undefined)$/i;
/** A shorter value of a variable would match ordinary words. */
export const MIN_VALUE_LENGTH = 8;

export function isSecretKey(key: string): boolean {
  return SECRET_KEY.test(key);
}

/** Whether the next item of a list is a secret, as in `["--token", "…"]` and `["Authorization", "…"]`. */
export function precedesSecret(item: unknown): item is string {
  return (
    typeof item === "string" && /^(?:(?:--|x-)[\w-]+|authorization|cookie)$/i.test(item) && isSecretKey(item)
  );
}

/** The values of secret-looking variables, longest first so that none is masked only in part. */
export function environmentSecrets(env = process.env): string[] {
  return Object.keys(env)
    .filter((name) => SECRET_KEY.test(name) || SECRET_VARIABLE.test(name))
    .filter((name) => name !== "PWD" && !/^GIT_CONFIG_|_(?:FILE|PATH|DIR|NAME|TYPE)$/.test(name))
    .map((name) => env[name]?.trim() ?? "")
    .filter((value) => value.length >= MIN_VALUE_LENGTH && !NOT_A_SECRET.test(value))
    .flatMap((value) => [...new Set([value, JSON.stringify(value).slice(1, -1), ...value.split(/\r?\n/)])])
    .filter((value) => value.length >= MIN_VALUE_LENGTH)
    .sort((a, b) => b.length - a.length);
}
