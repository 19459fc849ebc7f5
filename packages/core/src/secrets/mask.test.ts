import { afterEach, expect, test, vi } from "vitest";
import { mask } from "./mask.js";

const VALUE = ["h7Kq", "2mZp", "9xWv", "4tRb", "8nLc", "3dFg", "6jYs", "1aEu", "5oIw"].join("");
afterEach(() => vi.unstubAllEnvs());

test.each([
  "password",
  "PASSWORD",
  "ApIkEy",
  "x-api-key",
  "client_secret",
  "accessToken",
  "Authorization",
  "Cookie",
])("masks whatever stands under %s, at any depth", (key) => {
  const masked = mask({ a: [{ b: new Map([[key, { inner: ["plain", 123456] }]]) }] });
  expect(masked).toEqual({ a: [{ b: { [key]: { inner: ["[masked]", "[masked]"] } } }] });
});

test.each([
  `gh${"p"}_${VALUE}`,
  `the key sk-${"ant"}-${VALUE} leaked`,
  `postgres://app:${VALUE}@db/main`,
  `Authorization: Bearer ${VALUE}`,
  `{"apiKey":"${VALUE}"}`,
  JSON.stringify(JSON.stringify({ password: VALUE })),
  `const secret: string = '${VALUE}';`,
  `export DB_PASSWORD=${VALUE}`,
  `password: ${VALUE} was refused`,
  `GET /v1?access_token=${VALUE}&page=2`,
  `deploy --token ${VALUE}`,
  `{ apiKey: \u001b[32m'${VALUE}'\u001b[39m }`,
  `\u001b[32mgh${"p"}_${VALUE}`,
  `Cookie: theme=dark; sid=${VALUE}`,
  `GET /maps?q=1&key=${VALUE}`,
  `git push https://${VALUE}@example.com/shop`,
  `curl -u app:${VALUE} example.com`,
  `<db:Password>${VALUE}</db:Password>`,
  `AccountName=shop;AccountKey=${VALUE}==;`,
  JSON.stringify({ credentials: { db: { user: "a]", pw: VALUE } } }, null, 2),
  `INFO loaded {"apiKeys":["one","${VALUE}"]}`,
  JSON.stringify({ name: "API_TOKEN", value: VALUE }, null, 2),
  `db:\n  password: |\n    first line\n\n    ${VALUE}\n`,
  `session eyJ${VALUE}.eyJ${VALUE}.${VALUE}`,
  `mnemonic: "one two ${VALUE}"`,
  `https://example.com/bot123456789:AA${VALUE}/send`,
  `-----BEGIN OPENSSH ${"PRIVATE"} KEY-----\n${VALUE}\n${VALUE}\n-----END OPENSSH PRIVATE KEY-----`,
  `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${VALUE}`,
])("masks a secret in text (%#)", (text) => {
  const masked = mask(text);
  expect(masked).not.toContain(VALUE.slice(4, 14));
  expect(masked.split("\n")).toHaveLength(text.split("\n").length);
  expect(mask(masked)).toBe(masked);
});

test.each([
  { env: [{ name: "API_TOKEN", value: "plain" }] },
  { headers: [["Authorization", "plain"]] },
  { argv: ["deploy", "--password", "plain"] },
])("masks a value whose name stands beside it: %j", (value) => {
  expect(JSON.stringify(mask(value))).toBe(JSON.stringify(value).replace("plain", "[masked]"));
});

test("what follows a nested secret stays", () => {
  expect(mask('{"secrets":{"a":"b"},"c":"d"}')).toBe('{"secrets":{"a":"[masked]"},"c":"d"}');
  expect(mask("db:\n  secret: |\n    b\n  c: d\n")).toBe("db:\n  secret: |\n    [masked]\n  c: d\n");
});

test("masks the values of secret-looking variables, and of no others", () => {
  vi.stubEnv("SHOP_API_KEY", "correct horse");
  vi.stubEnv("SHOP_TOKEN_FILE", "some/where");
  vi.stubEnv("SHOP_NAME", "battery staple");
  expect(mask(["a correct horse", "some/where", "battery staple"])).toEqual([
    "a [masked]",
    "some/where",
    "battery staple",
  ]);
});

test.each([
  { tokens: 12, maxTokens: 200_000, secret: 3, hasPassword: true, key: "language", author: "me", passed: 4 },
  { file: "src/auth/token.ts", symbol: "TokenStore.secret", commit: "6764286f".repeat(5) },
  "src/secret.ts#readToken is never called; token: string; tokens=4096",
  { rules: ["secret", "orphan"], env: [{ name: "PORT", value: "80" }] },
  "secret: src/config.ts:12",
  '"node_modules/js-tokens": { "version": "4.0.0" }',
  "{ costPerToken: 0.05, maxTokens: STAGE_3_LIMIT, secretKey: Uint8Array }",
  "--private-key=~/.ssh/id_ed25519 --token=VALUE",
  "\u001b[31mfailed\u001b[39m",
  "git -c user.signingkey=KEY commit -S; docker run -u 1000:100000 image",
  `if (text.startsWith("-----BEGIN ${"PRIVATE"} KEY-----")) return parsePrivateKeyFile(text);`,
  "const token = await getToken(); const password = options.password;",
  "send({ token: session.token, apiKey: process.env.API_KEY })",
  "if (token === other) return { password: '' , secret: `${a}` };",
  "SyntaxError: Unexpected token: } in task-runner-with-a-long-name-2",
  "npm_config_user_agent_of_this_run https://example.com:8080/a@b",
])("leaves ordinary output alone: %j", (value) => {
  expect(mask(value)).toEqual(value);
});

test("gives plain data for cycles, errors and big integers", () => {
  const loop = { error: new Error("no"), big: 1n, when: new Date(0), self: {} };
  loop.self = loop;
  expect(mask(loop)).toEqual({
    error: { name: "Error", message: "no" },
    big: "1",
    when: "1970-01-01T00:00:00.000Z",
    self: "[nested]",
  });
});

const ADDRESS = `0x${"a1B2c3D4e5".repeat(4)}`;
/** The same data as an object, as JSON, and as JSON inside JSON. */
const forms = (value) => [value, JSON.stringify(value), JSON.stringify(JSON.stringify(value, null, 1))];

test.each([
  ...[
    "nextPageToken",
    "page_token",
    "NextToken",
    "NextContinuationToken",
    "nextSyncToken",
    "x-ms-continuation-token",
  ].map((name) => ({ [name]: VALUE })),
  ...["ETH", "stETH", "1INCH", "USDC.e", "BTC/USD", "sol", ADDRESS].map((token) => ({ token })),
  { fromToken: "ethereum", quote_token: "USDT", eos_token: "<|end|>" },
  { tokens: ["Hello", ",", " world", "你好"] },
  { tokens: [{ symbol: "WETH", name: "Wrapped Ether", price: 3120.5 }] },
  { token: { name: "USD Coin", decimals: 6, supply: 32_000_000 } },
  { maxToken: 4096, total_tokens: "12,400", tokens: { input: 1200, output: 34_000 } },
  { argv: ["list", "--starting-token", VALUE], query: [{ name: "pageToken", value: VALUE }] },
  { next: `https://example.com/items?pageToken=${VALUE}&$skiptoken=${VALUE}` },
  { text: `<NextContinuationToken>${VALUE}</NextContinuationToken>\nnextToken: ${VALUE}\n(token=ETH)` },
  { text: `list --page-token ${VALUE}` },
])("keeps a cursor, a ticker or a count: %j", (value) => {
  for (const form of forms(value)) expect(mask(form)).toEqual(form);
});

test.each([
  ...[
    "token",
    "tokens",
    "pageAccessToken",
    "facebookPageToken",
    "PAGE_TOKEN",
    "nextAuthToken",
    "input_token",
    "sessionToken",
  ].map((name) => [{ [name]: VALUE }, VALUE]),
  [{ token: "swordfish" }, "swordfish"],
  [{ token: "ABCD1234" }, "ABCD1234"],
  [{ token: 492_817 }, "492817"],
  [{ accessToken: "ETH" }, "ETH"],
  [{ credentials: { token: "ETH", pageToken: "ETH" } }, "ETH"],
  [{ tokens: { github: VALUE, list: ["ETH", VALUE] } }, VALUE],
  [{ token: { symbol: "ETH", privateKey: VALUE, secrets: [VALUE] } }, VALUE],
  [{ nextPageToken: `gh${"p"}_${VALUE}` }, VALUE],
  [{ page_token: `EAA${VALUE.repeat(3)}` }, VALUE],
  [{ next: `/items?pageToken=abc&access_token=${VALUE}` }, VALUE],
])("still masks a credential that resembles one: %j", (value, secret) => {
  for (const form of forms(value).slice(0, 2)) expect(JSON.stringify(mask(form))).not.toContain(secret);
});

test("gives plain data for what JSON would turn into an empty object", () => {
  class Money {
    #cents = 310;
    get cents() {
      return this.#cents;
    }
    get password() {
      return "plain";
    }
    get negated() {
      return new Money();
    }
    get broken() {
      throw new Error("no");
    }
  }
  class Id {
    toString() {
      return "id-7";
    }
  }
  const values = [
    [new Money(), { cents: 310, password: "[masked]" }],
    [new Id(), "id-7"],
    [new Map([[{ x: 1 }, "a"]]), [[{ x: 1 }, "a"]]],
    [new Headers({ etag: "a", cookie: "b" }), { etag: "a", cookie: "[masked]" }],
    [new Float32Array([0.5]), [0.5]],
    [new ArrayBuffer(3), "[3 bytes]"],
    [new Blob(["ab"]), "[2 bytes]"],
    [/a+/g, "/a+/g"],
    [new ReadableStream(), "[stream]"],
  ];
  expect(mask(values.map(([value]) => value))).toEqual(values.map(([, plain]) => plain));
});
