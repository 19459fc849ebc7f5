import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runGate } from "fitness-gate";
import { expect, test } from "vitest";
import { blocking, tempDir } from "../support/index.js";
import { judge, project, scenario } from "./support.js";

const check = (report) => report.checks.find(({ name }) => name === "reachability");
const rerun = (report) => check(report).details.scenarios.flatMap(({ name, reused }) => (reused ? [] : name));
const rules = (report) => report.findings.map(({ rule }) => rule);

const FILES = {
  "src/cli.js": `import { readdirSync, readFileSync } from "node:fs";
    function idle() { return "idle"; }
    function greet() { return "hello"; }
    function list() { return readdirSync("src/plugins") + " " + readFileSync("prompt.md"); }
    console.log(process.argv[2] === "list" ? list() : greet());`,
  "src/plugins/a.js": "",
  "prompt.md": "careful",
  "tests/a.test.js": "",
  ...scenario("greet", { expect: { stdout: "hello" } }),
  ...scenario("list", { args: ["list"], expect: { stdout: "a.js careful" } }),
};
const cli = (from, to) => ({ "src/cli.js": FILES["src/cli.js"].replace(from, to) });

test("a scenario that met none of the change is not run again, and the findings are those of running it", async () => {
  const repo = project(FILES);
  const patches = [
    [{ "tests/a.test.js": "1;", "src/cli.test.js": "" }, [], []],
    [cli('"idle"', '"a longer text"'), [], ["changed-not-run"]],
    [
      cli('"idle"', "{ a: 1, a }; let b; let b"),
      ["greet", "list"],
      ["scenario-failed", "scenario-failed", "changed-not-run"],
    ],
    [cli('"hello"', '"hello there"'), ["greet"], []],
    [{ "prompt.md": "careful now" }, ["list"], []],
    [{ "src/plugins/0.test.js": "" }, ["list"], []],
    [{ "data.json": "1" }, ["greet", "list"], []],
  ];
  for (const [files, expected, findings] of patches) {
    repo.git("reset", "--quiet", "--hard", "main");
    repo.commit(files);
    const report = await judge(repo);
    expect([rerun(report), rules(report)]).toEqual([expected, findings]);
    if (expected.length === 2) continue;
    expect(check(report).summary).toContain("reused from base");
    // A changed data file has every scenario run.
    repo.commit({ "data.json": "2" });
    const all = await judge(repo);
    expect([rerun(all), all.findings]).toEqual([["greet", "list"], report.findings]);
    expect(check(report).summary).toContain(check(all).summary);
  }
});

test("a patch that runs no scenario is still built, and serves as the next base", async () => {
  const log = join(tempDir(), "log");
  const repo = project(FILES, {
    build: "! grep -q broken src/cli.js",
    commands: { cli: `echo >>${log}; node src/cli.js` },
    runner: { confinement: "off" },
  });
  const base = repo.commit(cli('"idle"', '"a longer text"'));
  expect(rerun(await judge(repo))).toEqual([]);
  const next = () => runGate({ cwd: repo.dir, base, only: ["reachability"] });
  repo.commit(cli('"idle"', '"short"'));
  expect(rules(await next())).toEqual(["changed-not-run"]);
  repo.commit(cli('"idle"', '"broken"'));
  expect(rules(await next())).toEqual(["build-failed"]);
  expect(readFileSync(log, "utf8")).toBe("\n\n");
});

test("a function that runs every other time does not block, and one that the patch stops does", async () => {
  const log = join(tempDir(), "log");
  const source = `import { appendFileSync, statSync } from "node:fs";
    function sometimes() {}
    function always() {}
    appendFileSync("${log}", ".");
    if (statSync("${log}").size % 2) sometimes();
    always(); console.log("ok");`;
  const files = { "src/cli.js": source, ...scenario("a", { expect: { stdout: "ok" } }) };
  const repo = project(files, { runner: { confinement: "off" }, scenarios: { parallel: 1 } });
  repo.commit({ "src/cli.js": source.replace("always();", "") });
  const report = await judge(repo);
  expect([report.verdict, ...blocking(report)]).toEqual(["review", "no-longer-runs src/cli.js#always"]);
  expect(report.findings.at(-1)).toMatchObject({ rule: "runs-unsteadily", symbol: "sometimes" });
});

test("a cut dump cannot be judged, at base too, and is not cached", async () => {
  const cut = join(tempDir(), "cut");
  const line = `node src/cli.js; if [ -e ${cut} ]; then truncate -s 100 $NODE_V8_COVERAGE/coverage-*; fi`;
  const files = { "src/cli.js": 'console.log("ok");', ...scenario("a", { expect: { stdout: "ok" } }) };
  const repo = project(files, { commands: { cli: line }, runner: { confinement: "off" } });
  repo.commit({ "data.json": "1" });
  writeFileSync(cut, "");
  const report = await judge(repo);
  expect([report.verdict, report.findings[0].message]).toEqual([
    "error",
    expect.stringContaining("cut short"),
  ]);
  expect(existsSync(join(repo.dir, ".git/fitness-gate/reachability"))).toBe(false);
});

test("a scenario of which no process counts is in the report", async () => {
  const repo = project({
    "src/cli.js": 'if (process.argv[2]) await import("../p.js"); console.log("ok");',
    ...scenario("plain", { expect: { stdout: "ok" } }),
  });
  repo.commit(
    scenario("void", { args: ["p"], files: { "p.js": 'import("./src/cli.js");' }, expect: { stdout: "ok" } }),
  );
  const report = await judge(repo);
  expect(report.findings).toMatchObject([{ rule: "scenario-not-counted", evidence: { scenario: "void" } }]);
  expect(rerun(report)).toEqual(["void"]);
});
