import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runGate } from "fitness-gate";
import { describe, expect, test } from "vitest";
import { blocking } from "../support/index.js";
import { judge, project, scenario } from "./support.js";

const CLI = `
import { handlers } from "./handlers.js";
import { audit } from "./audit.js";
const KNOWN = ["hello", "sum"];
function route(name) {
  audit(name);
  console.log(KNOWN.includes(name) ? handlers[name]() : "chat: " + name);
}
route(process.argv[2]);
`;
const handlers = (more = "") => `
export const handlers = {
  hello() { return "hello there"; },
  sum() { return 1 + 1; },
  ${more}
};
`;
const FILES = {
  "src/cli.js": CLI,
  "src/handlers.js": handlers(),
  "src/audit.js": "export function audit(name) { return name.length; }\n",
  ...scenario("hello", { args: ["hello"], expect: { stdout: "hello there" } }),
};

const notes = (report) => report.findings.filter((it) => it.severity === "note").map((it) => it.rule);
const check = (report, name = "reachability") => report.checks.find((it) => it.name === name);

test("a handler that the router does not know is refused, and accepted once it is wired", async () => {
  const repo = project(FILES, { entries: ["src/cli.js"], test: "node src/cli.js sum" });
  repo.commit({
    "src/handlers.js": handlers(`stats() { return "3 chats"; },`),
    ...scenario("stats", { args: ["stats"], expect: { stdout: "chat" } }),
  });
  const refused = await repo.check();
  expect(refused.status).toBe(1);
  expect(blocking(refused)).toEqual(["never-ran src/handlers.js#handlers.stats"]);
  expect(refused.findings[0]).toMatchObject({
    line: 5,
    message: expect.stringContaining('`route` (src/cli.js:5), in scenario "hello"'),
    evidence: { nearestCaller: { file: "src/cli.js", symbol: "route", scenario: "hello" } },
  });

  repo.commit({ "src/cli.js": CLI.replace('"sum"', '"sum", "stats"') });
  // Uncommitted work neither counts nor is touched.
  repo.write({ "src/cli.js": "broken(" });
  const accepted = await repo.check();
  expect(accepted.status).toBe(0);
  expect(check(accepted, "tests").status).toBe("passed");
  expect(repo.read("src/cli.js")).toBe("broken(");
  expect(readdirSync(tmpdir()).filter((name) => name.startsWith("fitness-gate"))).toEqual([]);
});

describe("the findings table", () => {
  const repo = project(FILES);
  let branches = 0;
  const patch = (files) => {
    repo.branch(`patch-${++branches}`, "main");
    repo.commit(files);
    return judge(repo);
  };

  test("a function that ran and no longer runs is for review", async () => {
    const report = await patch({ "src/cli.js": CLI.replace("audit(name);", "") });
    expect(report.verdict).toBe("review");
    expect(blocking(report)).toEqual(["no-longer-runs src/audit.js#audit"]);
    expect(existsSync(join(repo.dir, ".git/fitness-gate/reachability"))).toBe(true);
  });

  test("changed code that never ran, callbacks, listeners and deletions are notes", async () => {
    const report = await patch({
      "src/handlers.js": handlers().replace("1 + 1", "2"),
      "src/audit.js": null,
      "src/cli.js": `${CLI.replace(/.*audit.*\n/g, "")}
        [].forEach((it) => it);
        process.on("SIGTERM", () => { const stop = () => 1; stop(); });
        function complain(error) { console.log(error); }
        process.stdin.on("error", complain);`,
    });
    expect(report.verdict).toBe("approve");
    expect(notes(report).sort()).toEqual([
      ...Array(3).fill("callback-not-run"),
      "changed-not-run",
      "ran-code-deleted",
    ]);
  });

  test("moving and renaming is not adding, and copying is", async () => {
    const report = await patch({
      "src/handlers.js": null,
      "src/table.js": handlers("copy() { return 1 + 1; }").replace("sum()", "add()"),
      "src/cli.js": CLI.replace("./handlers.js", "./table.js"),
    });
    expect(blocking(report)).toEqual(["never-ran src/table.js#handlers.copy"]);
  });

  test("a map comment, a deleted test or a started test hides no new function", async () => {
    const other = project({
      ...FILES,
      "tests/help.js": "function moved() { return 7; } function parse() {}",
    });
    other.commit({
      "tests/help.js": null,
      "src/text.js": "export function moved() { return 7; }\nexport function parse(it) { return it; }",
      "src/text.test.js": 'import { parse } from "./text.js"; parse();',
      "src/mapped.js": "export function hidden() { return 1; }\n//# sourceMappingURL=mapped.js.map\n",
      "src/built.js": "export function audit() {}\n//# sourceMappingURL=built.js.map\n",
      "src/built.js.map": { sources: ["audit.js"] },
      "src/cli.js": `${CLI} import "./mapped.js"; import "./built.js"; import "./text.js";
        import { execSync } from "node:child_process"; execSync("node src/text.test.js");`,
    });
    const report = await judge(other);
    expect(blocking(report).sort()).toEqual([
      "never-ran src/mapped.js#hidden",
      "never-ran src/text.js#moved",
      "never-ran src/text.test.js#<top level>",
    ]);
    const helpers = report.findings.flatMap(({ evidence }) => evidence?.helpers ?? []);
    expect(helpers.map(({ symbol }) => symbol)).toEqual(["parse"]);
  });

  test("renaming functions that call each other is not adding them", async () => {
    const pair = (a, b) => `${CLI} function ${a}(n) { return n ? ${a}(n - 1) : ${b}(); } function ${b}() {}`;
    const other = project({ ...FILES, "src/cli.js": pair("walk", "leaf") });
    other.commit({ "src/cli.js": pair("visit", "end") });
    expect((await judge(other)).verdict).toBe("approve");
  });

  test("deleting an unrun function does not excuse an unrelated one of the same name", async () => {
    const other = project({
      ...FILES,
      "src/old.js": "export function handler(event) { return event.items.map(String).join(); }",
      "src/legacy.js": "export default function (rows) { return rows.length * 2 + rows[0].width; }",
      "src/kept.js": "export function format(price) { return price.toFixed(2).padStart(8); }",
    });
    other.commit({
      "src/old.js": null,
      "src/legacy.js": null,
      "src/kept.js": null,
      "src/mail.js": 'export async function handler(to) { await fetch("/mail", { body: to }); }',
      "src/plugin.js": 'export default function (host) { host.register("stats", console.table); }',
      "src/prices.js": "export function format(price) { return price.toFixed(2).padStart(8); }",
    });
    expect(blocking(await judge(other))).toEqual([
      "never-ran src/mail.js#handler",
      "never-ran src/plugin.js#default",
    ]);
  });

  test("a script without an extension, and what a command loads from scripts/, are judged", async () => {
    const files = {
      "bin/app": '#!/usr/bin/env node\nconsole.log("hi");',
      "scripts/run.js": 'import "./lib.js";',
      "scripts/lib.js": "",
    };
    const other = project(
      { ...files, ...scenario("a", { expect: { stdout: "hi" } }) },
      { commands: { cli: "node scripts/run.js && node bin/app" } },
    );
    const added = "function ran() {} function idle() {} ran();";
    other.commit({ "bin/app": `${files["bin/app"]}${added}`, "scripts/lib.js": added });
    expect(blocking(await judge(other))).toEqual(["never-ran bin/app#idle", "never-ran scripts/lib.js#idle"]);
  });

  test("a handler registered under a string is named, and one finding covers what is inside", async () => {
    const report = await patch({
      "src/cli.js": `${CLI}
        const tools = new Map();
        function setUp() {
          tools.set("search", async () => { const inner = () => 1; return inner(); });
        }
        setUp();`,
    });
    expect(blocking(report)).toEqual(["never-ran src/cli.js#search"]);
    expect(report.findings[0].evidence.nearestCaller.symbol).toBe("setUp");
  });

  test("a missed expectation is refused with the output, and nothing else is blamed", async () => {
    const report = await patch({ "src/cli.js": CLI.replace('"hello", ', "") });
    expect(blocking(report)).toEqual(["scenario-failed .fitness-gate/scenarios/hello.json"]);
    expect(report.findings[0].message).toContain('did not print "hello there" on standard output');
    expect(report.findings[0].evidence.output).toBe("chat: hello");
  });

  test("a failed scenario proves nothing", async () => {
    const report = await patch({
      "src/handlers.js": handlers(`stats() { return "3 chats"; },`),
      "src/cli.js": CLI.replace('"sum"', '"stats"'),
      ...scenario("stats", { args: ["stats"], expect: { stdout: "4 chats" } }),
    });
    expect(blocking(report)).toContain("never-ran src/handlers.js#handlers.stats");
  });

  test("editing or deleting a scenario is for review", async () => {
    const edited = await patch(scenario("hello", { args: ["hello"], expect: { stdout: "h" } }));
    const deleted = await patch({
      ".fitness-gate/scenarios/hello.json": null,
      ...scenario("other", { args: ["hello"], expect: { stdout: "h" } }),
    });
    for (const report of [edited, deleted]) {
      expect(report.verdict).toBe("review");
      expect(blocking(report)).toEqual(["scenario-changed .fitness-gate/scenarios/hello.json"]);
    }
  });

  test("only documentation that nothing names skips the scenarios", async () => {
    expect(check(await patch({ "README.md": "Hello" })).status).toBe("skipped");
    expect(check(await patch({ "prompts/system.md": "Be kind" })).status).toBe("passed");
    const reader = project({ ...FILES, "src/help.js": 'export const HELP = "../README.md";' });
    reader.commit({ "README.md": "Hello" });
    expect(check(await judge(reader)).status).toBe("passed");
    symlinkSync("docs/system.md", join(reader.dir, "prompt.txt"));
    const base = reader.commit();
    reader.commit({ "docs/system.md": "Be kind" });
    expect(check(await runGate({ cwd: reader.dir, base, only: ["reachability"] })).status).toBe("passed");
  });

  test("commands without a scenario cannot be judged", async () => {
    const report = await patch({ ".fitness-gate/scenarios": null });
    expect(report.verdict).toBe("error");
    expect(report.findings[0].fix).toContain("scenario record");
  });
});

test("a mustRun function must run, and must exist", async () => {
  const repo = project(FILES, { mustRun: ["src/audit.js#audit", "src/handlers.js#handlers"] });
  repo.commit({ "src/cli.js": CLI.replace("audit(name);", "") });
  expect(blocking(await judge(repo))).toContain("must-run src/audit.js#audit");
  repo.commit({ "src/audit.js": "export const audit = 1;" });
  const report = await judge(repo);
  expect(blocking(report)).toEqual(["must-run src/audit.js#audit"]);
  expect(report.findings[0].message).toContain("has no such function");
});

test("a scenario that fails at base too is a note, until the patch edits it", async () => {
  const repo = project({ ...FILES, ...scenario("old", { args: ["x"], expect: { stdout: "never" } }) });
  repo.commit({ "src/data.json": "1" });
  const report = await judge(repo);
  expect([report.verdict, ...notes(report)]).toEqual(["approve", "scenario-failed"]);
  repo.commit(scenario("old", { args: ["y"], expect: { stdout: "never" } }));
  expect((await judge(repo)).verdict).toBe("reject");
});

test("a patch may fix a base that does not build", async () => {
  const repo = project({ ...FILES, "build.sh": "exit 1" }, { build: "sh build.sh" });
  repo.commit({ "build.sh": "exit 0" });
  const report = await judge(repo);
  expect([report.verdict, ...notes(report)]).toEqual(["approve", "base-not-measured"]);
  expect(report.findings[0].message).toMatch(/^Base could not be measured/);
});

test("failed tests and a failed build are each reported once, with their output", async () => {
  const repo = project(
    { ...FILES, "build.sh": "touch built", "test.sh": "" },
    { build: "sh build.sh", test: "test -f built && sh test.sh" },
  );
  repo.commit({ "test.sh": "echo 1 of 2 failed; exit 3" });
  expect((await judge(repo, ["tests"])).findings).toMatchObject([
    {
      rule: "tests-failed",
      message: expect.stringContaining("status 3"),
      evidence: { output: "1 of 2 failed" },
    },
  ]);
  repo.commit({ "build.sh": "echo no such type >&2; exit 2" });
  for (const only of [["reachability", "tests"], ["tests"]]) {
    expect((await judge(repo, only)).findings).toMatchObject([
      { rule: "build-failed", severity: "reject", check: only[0], evidence: { output: "no such type" } },
    ]);
  }
});

test("nothing runs without commands, or when the kernel check fails", async () => {
  const off = project(FILES, { commands: undefined });
  off.commit({ "src/data.json": "1" });
  expect(check(await judge(off)).status).toBe("off");
  const repo = project(FILES, { kernel: ["src/audit.js"], build: "exit 1", test: "exit 1" });
  repo.commit({ "src/audit.js": "export function audit() {}" });
  const report = await judge(repo, ["reachability", "tests"]);
  expect([check(report).status, check(report, "tests").status]).toEqual(["skipped", "skipped"]);
  expect(report.findings.map((it) => it.check)).toEqual(["kernel"]);
});
