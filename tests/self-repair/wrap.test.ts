import { Readable } from "node:stream";
import { createSelfRepair } from "fitness-gate/self-repair";
import { beforeAll, expect, test, vi } from "vitest";
import { agentRepo, body } from "./support.js";

let repo, kit;
beforeAll(async () => {
  repo = agentRepo();
  kit = await createSelfRepair({ cwd: repo.dir });
});

const text = (value) => ({ type: "text", text: value });
const euro = Buffer.from("3 €");
const page = { nextPageToken: "CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA", token: "ETH", tokens: 1200 };
async function* yields(...values) {
  yield* values;
}

test.each([
  ["a page", () => ({ ...page, apiKey: "k" }), JSON.stringify({ ...page, apiKey: "[masked]" })],
  [
    "an async generator",
    () => yields({ a: 1 }, "b", { password: "c" }),
    '{"a":1}\nb\n{"password":"[masked]"}',
  ],
  ["a secret in two pieces", () => yields("PASS", "WORD=hunter2"), "PASSWORD=[masked]"],
  ["an iterator", () => new Set([1, 2]).values(), "1\n2"],
  ["a stream that splits a character", () => Readable.from([euro.subarray(0, 3), euro.subarray(3)]), "3 €"],
  ["a web stream", () => new Blob(["ab"]).stream(), "ab"],
  ["a response", () => Response.json({ a: 1 }), 'HTTP 200\n{"a":1}'],
  ["text as bytes", () => euro, "3 €"],
  ["an image", () => new Blob([new Uint8Array([137, 80, 0])]), '"[3 bytes]"'],
  [
    "dates, maps and sets",
    () => new Map([["a", new Set([new Date(0)])]]),
    '{"a":["1970-01-01T00:00:00.000Z"]}',
  ],
  ["no number", () => NaN, "NaN"],
  ["nothing", () => {}, ""],
  [
    "an MCP result",
    () => ({ content: [text('{"a": 1}')], structuredContent: { a: 1 }, isError: false }),
    '{"a": 1}',
  ],
  [
    "one with more",
    () => ({
      content: [text("See"), { type: "image", mimeType: "image/png", data: "AAAA" }],
      structuredContent: { a: 1 },
    }),
    'See\n[image/png, 3 bytes]\n{"a":1}',
  ],
  [
    "a document",
    () => ({ title: "a", content: [text("b")] }),
    '{"title":"a","content":[{"type":"text","text":"b"}]}',
  ],
])("gives the model %s", async (_, run, expected) => {
  const result = await kit.wrap("shape", run)();
  expect([body(result), result.isError]).toEqual([expected, false]);
});

test.each([
  ["an MCP result", () => ({ content: [text("No such city")], isError: true }), "No such city"],
  ["a response", () => new Response("Gone", { status: 404 }), "HTTP 404\nGone"],
  ["a stream", () => new ReadableStream({ pull: (it) => it.error(new Error("cut")) }), "Error: cut"],
])("records the failure of %s", async (_, run, error) => {
  const result = await kit.wrap("fails", run)();
  expect([body(result), result.isError]).toEqual([error, true]);
  expect(repo.ledger().latest({ ref: result.id })).toMatchObject({ status: "error", data: { error } });
});

test("keeps the tool's own value for the harness, and out of JSON", async () => {
  const value = { password: "plain" };
  const result = await kit.wrap("raw", () => value)();
  expect(result.value).toBe(value);
  expect(JSON.stringify(result)).not.toContain("plain");
});

test("closes a stream that never ends", async () => {
  const cancel = vi.fn();
  const endless = new ReadableStream({ pull: (it) => it.enqueue("line\n".repeat(10_000)), cancel });
  expect((await kit.wrap("endless", () => endless)()).text).toMatch(
    /^The stream was closed after \d+ bytes.\nline/,
  );
  expect(cancel).toHaveBeenCalled();
});

test("passes on the further arguments, but puts no task in place of a default", async () => {
  const options = { task: "t", signal: new AbortController().signal };
  const run = vi.fn();
  await kit.wrap("args", run)("in", options, "more");
  expect(run).toHaveBeenCalledWith("in", options, "more");
  expect(body(await kit.wrap("greet", (name, word = "Hi") => `${word} ${name}`)("Ann", { task: "t" }))).toBe(
    "Hi Ann",
  );
  expect(body(await kit.wrap("own", (_, { task }) => task)("in", { task: "t" }))).toBe("t");
});

test.each([
  [
    "a tool that listens",
    (_, { signal }) => new Promise((_, fail) => (signal.onabort = () => fail(signal.reason))),
  ],
  ["a generator that does not", () => yields("a", new Promise(() => {}))],
  ["a silent web stream", () => new ReadableStream()],
  ["a silent Node stream", () => new Readable({ read() {} })],
])("an abort ends %s, and no later call runs", async (_, tool) => {
  const [stop, run] = [new AbortController(), vi.fn(tool)];
  const wrapped = kit.wrap("slow", run);
  const call = wrapped("in", { signal: stop.signal });
  setImmediate(() => stop.abort());
  for (const result of [await call, await wrapped("in", { abortSignal: stop.signal })])
    expect(result).toMatchObject({ isError: true, text: expect.stringContaining("aborted") });
  expect(run).toHaveBeenCalledTimes(1);
});

test("tool_audit leaves out its own running call", async () => {
  const { call } = await createSelfRepair({ cwd: agentRepo().dir });
  expect(body(await call("tool_audit", { action: "stats" }))).toMatch(/calls 0, failed 0\n.*\nNone/);
  expect(body(await call("tool_audit", { action: "stats" }))).toContain("tool_audit: calls 1, failed 0");
  expect(body(await call("tool_audit", { action: "recent" })).split("\n")).toHaveLength(2);
});
