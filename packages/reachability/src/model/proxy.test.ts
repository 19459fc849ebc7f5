import { once } from "node:events";
import { createServer, request } from "node:http";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { mask } from "#core";
import { listen } from "../injected/http.mjs";
import { startModelStub } from "../injected/model-stub.mjs";
import { startRecordingProxy } from "./proxy.js";

const CHAT = "/chat/completions";
const REQUESTS = [
  ...[CHAT, "/v1/responses", "/v1/messages?beta=true"].flatMap((path) => [
    [path, {}],
    [path, { stream: true }],
  ]),
  ["/v1beta/models/m:generateContent", {}],
  ["/v1beta/models/m:streamGenerateContent", {}],
  ["/v1beta/models/m:streamGenerateContent?alt=sse", {}],
];

const post = (url, body = {}, options = {}) =>
  fetch(url, { method: "POST", body: JSON.stringify(body), ...options });
const said = (content) => JSON.stringify({ choices: [{ message: { content } }] });
const event = (delta) => `data: ${JSON.stringify({ choices: [{ delta }] })}\r\n\r\n`;
const STREAM = { "content-type": "text/event-stream; charset=utf-8" };

async function serve(handle) {
  const server = createServer(handle);
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${await listen(server)}`;
}

async function proxyTo(upstream) {
  const proxy = await startRecordingProxy(upstream);
  onTestFinished(() => proxy.close());
  return proxy;
}

/** What the proxy makes of one raw reply. */
async function recorded(path, reply) {
  const stub = await startModelStub([reply]);
  onTestFinished(() => stub.close());
  const proxy = await proxyTo(stub.url);
  await (await post(proxy.url + path)).text();
  return proxy.turns();
}

const text = fc.oneof(
  fc.string({ unit: "grapheme", minLength: 1 }),
  fc.constantFrom("[DONE]", "a\r\n\ndata: b"),
);
const input = fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
const call = fc.record({ call: fc.stringMatching(/^\w{1,9}$/), input }, { requiredKeys: ["call"] });
const words = fc.record({ think: text, say: text }, { requiredKeys: [] });
const turn = fc.oneof(
  words.map((it) => ({ say: "", ...it })),
  fc.tuple(words, call).map(([a, b]) => ({ ...a, ...b })),
  fc
    .tuple(words, call, fc.array(call, { minLength: 1, maxLength: 3 }))
    .map(([a, b, rest]) => [{ ...a, ...b }, ...rest]),
  fc.record({ error: text, status: fc.constantFrom(404, 429, 500, 529) }, { requiredKeys: ["error"] }),
);

test("a script that the stub plays through the proxy is recorded as that script, in every format", async () => {
  const exchanges = fc.array(fc.tuple(turn, fc.constantFrom(...REQUESTS)), { minLength: 3, maxLength: 8 });
  const property = fc.asyncProperty(exchanges, async (pairs) => {
    const script = JSON.parse(JSON.stringify(pairs.map(([turn]) => turn)));
    const stub = await startModelStub(script);
    const proxy = await startRecordingProxy(stub.url);
    await (await fetch(`${proxy.url}/v1/models`)).text();
    for (const [, [path, body]] of pairs) await (await post(new URL(path, proxy.url), body)).text();
    await proxy.close();
    stub.close();
    expect(proxy.turns()).toEqual(mask(script));
  });
  await fc.assert(property, { seed: 17, numRuns: 30 });
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("a reply in %s reaches the program, and is recorded", async (encoding, compress) => {
  const body = event({ content: "Hello" }) + event({ content: " there" });
  const proxy = await proxyTo(
    await serve((_, response) =>
      response.writeHead(200, { ...STREAM, "content-encoding": encoding }).end(compress(body)),
    ),
  );
  expect(await (await post(proxy.url + CHAT)).text()).toBe(body);
  expect(proxy.turns()).toEqual([{ say: "Hello there" }]);
});

test("a stream passes as it comes, and what came is kept when the program hangs up", async () => {
  let closed = Promise.resolve([]);
  const proxy = await proxyTo(
    await serve((_, response) => {
      closed = once(response, "close");
      response.writeHead(200, STREAM).write(`: ping\n\n${event({ content: "Once upon" })}`);
    }),
  );
  const reader = (await post(proxy.url + CHAT)).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toContain("Once upon");
  await reader.cancel();
  await closed;
  expect(proxy.turns()).toEqual([{ say: "Once upon" }]);
});

test.each([
  ["", { authorization: "Bearer correct-horse" }],
  ["", { "x-api-key": "correct-horse" }],
  ["", { "x-goog-api-key": "correct-horse" }],
  ["", { "api-key": "correct-horse" }],
  ["?key=correct-horse", {}],
])(
  "a key in %j or %j reaches the model, and is in no turn although the model repeats it",
  async (query, headers) => {
    let seen;
    const tool_calls = [{ function: { name: "echo", arguments: '{"correct-horse":["correct-horse"]}' } }];
    const proxy = await proxyTo(
      await serve((request, response) => {
        seen = request;
        response
          .writeHead(200, STREAM)
          .end(event({ content: "It is corre" }) + event({ content: "ct-horse.", tool_calls }));
      }),
    );
    await (await post(proxy.url + CHAT + query, {}, { headers })).text();
    expect(seen).toMatchObject({ url: CHAT + query, headers });
    expect(proxy.turns()).toEqual([
      { say: "It is [masked].", call: "echo", input: { "[masked]": ["[masked]"] } },
    ]);
    expect(proxy.credentials()).toEqual(["correct-horse"]);
  },
);

test.each([
  ["", { authorization: "Token correct-horse" }, {}],
  ["", { authorization: `Basic ${btoa("me:correct-horse")}` }, {}],
  ["", { cookie: "theme=dark; session=correct-horse" }, {}],
  ["", { "x-auth": "correct-horse" }, {}],
  ["?subscription_Key=correct-horse", {}, {}],
  ["?code=correct%2Dhorse", {}, {}],
  ["", {}, { api_key: "correct-horse" }],
  ["", {}, { servers: [{ authorization_token: "correct-horse" }] }],
])("a key that is sent as %j, %j or %j is in no turn", async (query, headers, body) => {
  const proxy = await proxyTo(await serve((_, response) => response.end(said("I saw correct-horse"))));
  await (await post(proxy.url + CHAT + query, body, { headers })).text();
  expect(proxy.turns()).toEqual([{ say: "I saw [masked]" }]);
});

test("a key that only a reply names is reported, and a tool's schema holds none", async () => {
  const proxy = await proxyTo(
    await serve((_, response) => response.end(said("password=correct-horse\nRepeat correct-horse"))),
  );
  await (await post(proxy.url + CHAT, { properties: { password: { format: "anything" } } })).text();
  expect(proxy.turns()).toEqual([{ say: "password=[masked]\nRepeat [masked]" }]);
  expect(proxy.credentials()).toEqual(["correct-horse"]);
});

test("a redirect is neither followed nor passed on", async () => {
  let visits = 0;
  const elsewhere = await serve((_, response) => response.end(said(`visit ${++visits}`)));
  const proxy = await proxyTo(
    await serve((_, response) => response.writeHead(307, { location: elsewhere }).end()),
  );
  expect((await post(proxy.url + CHAT)).status).toBe(502);
  expect(visits).toBe(0);
  expect(() => proxy.turns()).toThrow("redirect (307)");
});

test("requests go only below the address that was given", async () => {
  const paths = [];
  const handle = (request, response) => response.end(said(String(paths.push(request.url))));
  const [upstream, elsewhere] = [await serve(handle), await serve(handle)];
  const proxy = await proxyTo(`${upstream}/v1/`);
  const statusOf = async (path) =>
    (await once(request(proxy.url, { path, method: "POST", agent: false }).end(), "response"))[0].statusCode;
  for (const path of [elsewhere + CHAT, "/../admin", "/%2e%2e/v10/x"]) expect(await statusOf(path)).toBe(400);
  expect(await statusOf(CHAT)).toBe(200);
  expect(paths).toEqual([`/v1${CHAT}`]);
});

test.each([
  "localhost:8080",
  "file:///tmp",
  "",
  "http://me:hunter2@127.0.0.1",
  "http://127.0.0.1/?key=hunter2",
])("%j is refused as an address, and not repeated", async (address) => {
  const error = await startRecordingProxy(address).catch((it) => it);
  expect(error.message).toContain("must be an http or https URL");
  expect(error.message + error.remedy).not.toContain("hunter2");
});

test("a model that drops the connection is named, and nothing is recorded", async () => {
  const upstream = await serve((request) => request.socket.destroy());
  const proxy = await proxyTo(upstream);
  expect((await post(proxy.url + CHAT)).status).toBe(502);
  expect(() => proxy.turns()).toThrow(`The model at ${upstream} did not answer`);
});

const calling = (...tool_calls) => ({ choices: [{ delta: { tool_calls } }] });

test.each([
  [
    CHAT,
    { status: 401, json: { error: { message: "Wrong key: sk-ab***yz" } } },
    { error: "Unauthorized", status: 401 },
  ],
  [CHAT, { status: 502, body: "<html>" }, { error: "Bad Gateway", status: 502 }],
  [CHAT, { status: 404, json: { error: "no such model" } }, { error: "no such model", status: 404 }],
  [
    "/messages",
    { events: [{ type: "ping" }, { type: "error", error: { message: "Busy" } }] },
    { error: "Busy" },
  ],
  [
    "/responses",
    { events: [{ type: "response.failed", response: { error: { message: "Busy" } } }] },
    { error: "Busy" },
  ],
  [
    CHAT,
    { events: [calling({ function: { name: "a", arguments: "" } }, { function: { name: "b" } })] },
    [{ call: "a" }, { call: "b" }],
  ],
])("%s answered with %j is recorded as %j", async (path, reply, turn) => {
  expect(await recorded(path, reply)).toEqual([turn]);
});

test.each([
  ["/embeddings", { json: {} }, "is in no known format"],
  [CHAT, { body: "<html>" }, "it holds broken JSON"],
  [CHAT, { json: { text: "Hi" } }, "is not in OpenAI's chat format"],
  [CHAT, { events: [calling({ function: { name: "a", arguments: "[1]" } })] }, "an object as its input"],
])("%s answered with %j cannot be recorded", async (path, reply, cause) => {
  await expect(recorded(path, reply)).rejects.toThrow(cause);
});
