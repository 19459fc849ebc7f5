import { join } from "node:path";
import { checkSources, createSelfRepair } from "fitness-gate/self-repair";
import { describe, expect, test, vi } from "vitest";
import { KEY_BODY, kit, outside, repo, text, TOKEN } from "./furnished.js";
import { agentRepo, body } from "./support.js";

describe("every tool", () => {
  test("is recorded before it runs, and tagged with that entry", async () => {
    const peek = kit.wrap("peek", () => repo.ledger().latest({ kind: "call" }).id);
    const result = await peek("in", { task: "t1" });
    expect(result.text).toBe(`${result.id}\n[source: peek#${result.id}]`);
    expect(repo.ledger().list({ task: "t1" })).toMatchObject([
      { data: { input: "in" } },
      { status: "ok", ref: result.id },
    ]);
  });

  test("does not run when it cannot be recorded", async () => {
    const broken = agentRepo();
    broken.write({ ".git/fitness-gate/ledger.db": "damaged ".repeat(100) });
    const run = vi.fn();
    const result = await (await createSelfRepair({ cwd: broken.dir })).wrap("act", run)("in");
    expect(run).not.toHaveBeenCalled();
    expect(result).toEqual({ isError: true, text: expect.stringMatching(/^The call was not run[^/]*$/) });
  });

  test.each([
    ["tool_audit", "STAT", true],
    ["tool_audit", "recentErrors", true],
    ["tool_audit", "rec", true],
    ["codebase_search", "fi", false],
    ["self_control", "stat", true],
    ["self_control", "rest", false],
    ["self_control", "Restart", false],
    ["self_modify", "sub", false],
    ["log_viewer", "constructor", false],
  ])("%s takes the action %s: %s", async (tool, action, taken) => {
    const result = await kit.call(tool, { action, ...(tool === "tool_audit" ? { id: null } : {}) });
    expect([result.isError, result.text.includes("The valid actions are")]).toEqual([!taken, !taken]);
  });

  test.each([
    ['{"action": "recent", "limit": 1}', /^#\d+ /],
    ["recent", /not a JSON object/],
    [{ action: "recent", offset: 900_000 }, /too far/],
    [{ action: "recent", since: "2026-02-31" }, /is not a time/],
  ])("answers the input %j", async (input, expected) => {
    expect(await text("tool_audit", input)).toMatch(expected);
  });

  test("cannot be made to guess a secret", async () => {
    const start = TOKEN.slice(0, 6);
    for (const pattern of [start, `"(${start}|none)`, "plain w"]) {
      expect(await text("log_viewer", { action: "search", pattern })).toBe("No line matches.");
      expect(await text("codebase_search", { action: "grep", pattern })).toBe("No line matches.");
    }
    // A pattern that a right guess would make fail.
    const pattern = `use\\("(?!${start})`;
    expect(await text("codebase_search", { action: "grep", pattern })).toBe('config.js:1: use("[masked]");');
  });

  test("names a wrong parameter, caps long output, and hides where things are kept", async () => {
    expect(await text("codebase_search", { action: "read", paht: "a" })).toContain('Did you mean "path"?');
    const { text: long, id } = await kit.wrap(
      "long",
      () => `${repo.dir}/.git/fitness-gate/ledger.db ${"line\n".repeat(3000)}`,
    )();
    expect(long).toMatch(/^<state> line/);
    expect(long.length).toBeLessThan(12_300);
    expect(await text("tool_audit", { action: "detail", id, offset: 2900, limit: 2 })).toBe(
      "line\nline\nThere is more: call again with offset 2902.",
    );
  });

  test("keeps a planted secret out of its output and out of the ledger", async () => {
    vi.stubEnv("SHOP_API_KEY", "correct horse");
    const failed = await kit.wrap("leak", () => Promise.reject(new Error(`bad ${TOKEN} correct horse`)))({
      password: "plain words",
    });
    const calls = [
      ["tool_audit", { action: "recent" }],
      ["tool_audit", { action: "errors" }],
      ["tool_audit", { action: "detail", id: failed.id }],
      ["log_viewer", { action: "tail" }],
      ["log_viewer", { action: "errors" }],
      ["log_viewer", { action: "search", pattern: "token|a{60}" }],
      ["codebase_search", { action: "grep", pattern: "use", path: "config.js" }],
      ["codebase_search", { action: "read", path: "key.pem", startLine: 3 }],
      ["self_control", { action: TOKEN }],
      ["self_modify", { action: "check", branch: TOKEN }],
    ];
    const outputs = [failed.text, JSON.stringify(repo.ledger().list())];
    for (const [tool, input] of calls) outputs.push(await text(tool, input));
    vi.unstubAllEnvs();
    for (const output of outputs) {
      expect(output).toContain("[masked]");
      expect(output).not.toMatch(new RegExp(`${TOKEN}|${KEY_BODY}|correct horse|plain words`));
    }
  });
});

test("tool_audit gives errors and statistics", async () => {
  const halve = kit.wrap("halve", (n) => (n % 2 ? Promise.reject(new Error("odd")) : n / 2));
  for (const n of [2, 3, 4, 6]) await halve(n);
  expect(await text("tool_audit", { action: "errors", tool: "halve" })).toMatch(
    /^#\d+ \S+ halve error in \d+ ms, input 3: Error: odd$/,
  );
  expect(await text("tool_audit", { action: "stats", since: "1h" })).toContain(
    "halve: calls 4, failed 1, success rate 75.0%",
  );
  expect(await text("tool_audit", { action: "stats", tool: "halve" })).toMatch(
    /^Since 24h, halve: calls 4,.*$/,
  );
  expect(await text("tool_audit", { action: "stats", until: "1h" })).toContain("calls 0");
});

describe("log_viewer", () => {
  test("finds errors in text, JSON and rotated logs, oldest first", async () => {
    expect((await text("log_viewer", { action: "errors" })).split("\n")).toEqual([
      "logs/agent.log.2.gz:1: ERROR oldest",
      "logs/agent.log.1:2: ERROR boom",
      "logs/agent.log.1-3-     at greet (cli.js:2)",
      'logs/agent.log:1: {"level":50,"msg":"numeric","Secret":["[masked]"]}',
    ]);
  });

  test("searches with context, and pages back from the end", async () => {
    expect(
      await text("log_viewer", { action: "search", pattern: "(cli.js", literal: true, context: 1 }),
    ).toBe(
      "logs/agent.log.1-2- ERROR boom\nlogs/agent.log.1:3:     at greet (cli.js:2)\nlogs/agent.log.1-4- INFO fine",
    );
    expect(await text("log_viewer", { action: "tail", limit: 1 })).toMatch(
      /^logs\/agent.log:8: last \(source: price#1\)\n.*offset 1\.$/,
    );
    expect(await text("log_viewer", { action: "tail", offset: 12 })).toBe(
      "logs/agent.log.2.gz:1: ERROR oldest",
    );
  });

  test("reads only what the committed policy names", async () => {
    repo.write({ ".fitness-gate/policy.json": { version: 1, selfRepair: { logs: ["logs/other.log"] } } });
    for (const log of ["logs/other.log", "logs/agent.log.3", join(outside, "secret.txt")]) {
      expect(await text("log_viewer", { action: "tail", log })).toContain(
        "is not a log that the policy names",
      );
    }
    repo.git("checkout", "--", ".fitness-gate");
  });

  test("reads the end of a large log, and counts its lines when searching", async () => {
    const large = agentRepo({ logs: ["logs/*.log"] });
    large.write({
      "logs/big.log": Array.from({ length: 60_000 }, (_, at) => `entry ${at + 1} ${"é".repeat(20)}\n`).join(
        "",
      ),
    });
    const { call } = await createSelfRepair({ cwd: large.dir });
    expect(body(await call("log_viewer", { action: "tail", limit: 1 }))).toMatch(
      /^logs\/big.log: entry 60000 é{20}\n/,
    );
    expect(body(await call("log_viewer", { action: "search", pattern: "entry 54321 ", context: 0 }))).toMatch(
      /^logs\/big.log:54321: /,
    );
  });

  test("a pathological pattern times out while the harness keeps running", async () => {
    const search = kit.call("log_viewer", { action: "search", pattern: "^(a+)+$" });
    const other = text("codebase_search", { action: "list", path: "docs" });
    expect(await Promise.race([search, other])).toBe("docs/a.md");
    expect(await search).toMatchObject({ isError: true, text: expect.stringContaining("timed out") });
  });
});

describe("codebase_search", () => {
  test.each([
    [{ action: "grep", pattern: 'GREET\\("', ignoreCase: true }, 'src/cli.js:4: console.log(greet("you"));'],
    [{ action: "grep", pattern: "(outside|untracked) text" }, "No line matches."],
    [{ action: "symbol", symbol: "greet" }, "src/cli.js:1: function greet"],
    [{ action: "symbol", symbol: "total" }, "lib/old.ts:2: function Cart.total"],
    [{ action: "symbol", symbol: "Item" }, "lib/old.ts:4: type Item"],
    [{ action: "symbol", symbol: "RATE" }, "lib/old.ts:5: value RATE"],
    [{ action: "why", symbol: "greet" }, expect.stringMatching(/^greet: live[^]*-> src\/cli.js:1 greet$/)],
    [
      { action: "why", path: "lib/old.ts", symbol: "Cart" },
      expect.stringMatching(/^lib\/old.ts#Cart: orphan/),
    ],
    [{ action: "list", path: "src/" }, "src/cli.js"],
    [{ action: "read", path: "./src/cli.js", startLine: 3, endLine: 3 }, "3: }"],
  ])("%j", async (input, expected) => {
    expect(await text("codebase_search", input)).toEqual(expected);
  });

  test("refuses whatever is not a tracked file of the repository", async () => {
    const absolute = join(outside, "secret.txt");
    for (const path of [
      absolute,
      `src/../../${absolute.split("/").slice(-2).join("/")}`,
      "link.txt",
      "moved/secret.txt",
      ".env",
      ".git/config",
    ]) {
      for (const input of [{ action: "read" }, { action: "why" }, { action: "grep", pattern: "." }]) {
        expect(await kit.call("codebase_search", { ...input, path })).toMatchObject({ isError: true });
      }
    }
  });
});

test("checkSources reports invented tags, and a reply without any", async () => {
  const { text: tagged, id } = await kit.wrap("price", () => "3")("bread", { task: "t2" });
  expect(kit.checkSources(tagged, { task: "t2" }).ok).toBe(true);
  const invented = [
    "[source: price#999999]",
    `[source: stock#${id}]`,
    "[source: my memory]",
    `[source: price#${id}, price#999999]`,
  ];
  expect(kit.checkSources(`[source: price#${id}, price#${id}]`).ok).toBe(true);
  expect(await checkSources(`${tagged} ${invented.join(" ")}`, { cwd: repo.dir })).toEqual({
    ok: false,
    unknown: invented,
    foreign: [],
    untagged: false,
    figures: [],
    unsupported: [],
  });
  expect(kit.checkSources("It costs 3.")).toMatchObject({ ok: false, untagged: true });
  expect(kit.checkSources("Hello.", { task: "no tools" }).ok).toBe(true);
});
