import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { BIN } from "../support/index.js";
import { agentRepo } from "./support.js";

async function connect(repo, capabilities) {
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, "mcp"],
      cwd: repo.dir,
      env: process.env,
    }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input, _meta: { task: "t" } });
    return `${isError ? "refused" : "ok"}: ${content[0].text}`;
  };
  return { client, call };
}

const submit = { action: "submit", reason: "Notes", edits: [{ path: "notes.txt", new: "one\n" }] };

test("the official client drives every tool, and its user confirms", async () => {
  const repo = agentRepo();
  repo.write({ "logs/agent.log": "ERROR boom\n" });
  const { client, call } = await connect(repo, { elicitation: {} });
  const answers = [{ action: "decline" }, { action: "accept", content: { confirm: true } }];
  client.setRequestHandler("elicitation/create", () => answers.shift());

  expect(
    (await client.listTools()).tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
  ).toEqual([
    ["tool_audit", true],
    ["log_viewer", true],
    ["codebase_search", true],
    ["self_modify", false],
    ["self_control", false],
  ]);
  expect(client.getInstructions()).toContain("[source:");
  expect(await call("log_viewer", { action: "err" })).toBe(
    "ok: logs/agent.log:1: ERROR boom\n[source: log_viewer#1]",
  );
  expect(await call("codebase_search", { action: "read", path: "../x" })).toMatch(/^refused: .*outside/);
  expect(await call("codebase_search", { action: "grep", pattern: "hello" })).toMatch(/^ok: src\/cli.js:2/);
  expect(await call("self_modify", submit)).toMatch(/^refused: .*declined/);
  expect(await call("self_modify", submit)).toContain(`ok: Landed as ${repo.tip()}`);
  expect(await call("self_control", { action: "status" })).toContain(`Landed: ${repo.tip()}`);
  expect(await call("self_control", { action: "restart" })).toMatch(/^refused: .*"reason"/);
  expect(await call("tool_audit", { action: "stats" })).toContain("self_modify: calls 2, failed 1");
  expect(repo.ledger().count({ kind: "call", task: "t" })).toBe(8);
  const asUser = await client.callTool({
    name: "log_viewer",
    arguments: { action: "err" },
    _meta: { user: 7 },
  });
  expect(asUser.content[0].text).toContain("only the operator");
});

test("a client that cannot ask its user gets a no", async () => {
  const { call } = await connect(agentRepo(), {});
  expect(await call("self_modify", submit)).toMatch(/^refused: .*nobody to ask/);
});

test("requests that are piped in are answered, although the input ends first", async () => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "sh", version: "1" } };
  const search = { name: "codebase_search", arguments: { action: "grep", pattern: "hello" } };
  const input = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: search },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const { status, stdout } = await agentRepo().cli(["mcp"], { input: input.join("") });
  const { id, result } = JSON.parse(stdout.trim().split("\n").at(-1));
  expect([status, id, result.content[0].text]).toEqual([0, 2, expect.stringContaining("src/cli.js:2")]);
});

test("a refusal shows the lesson of earlier ones, and counts as no tool error", async () => {
  const repo = agentRepo({ confirm: { land: false } }, {}, { evolution: { patternSize: 2 } });
  const { call } = await connect(repo, {});
  const write = (text) => call("self_modify", { ...submit, edits: [{ path: "src/cli.js", new: text }] });
  for (const name of ["one", "two"])
    expect(await write(`export {};\nfunction ${name}() {}\n`)).toMatch(/^refused/);
  expect(await write('console.log("fixed");\n')).toMatch(/^ok: Landed/);
  expect(await write("export {};\nfunction three() {}\n")).toMatch(
    /^refused: [^]*Lesson: Refused 2 times for orphan/,
  );
  const { setbacks } = (await repo.cli(["patterns", "--format", "json"])).json;
  expect(setbacks.filter(({ kind }) => kind === "error")).toEqual([]);
});
