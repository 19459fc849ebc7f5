import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { runGate } from "fitness-gate";
import { blocking, makeRepo, tempDir } from "../support/index.js";
import { app, HARMLESS, ORPHAN, statuses } from "./support.js";

const POLICY = ".fitness-gate/policy.json";
const RUNS = { commands: { cli: "node src/main.js" }, test: "node src/main.js" };
const SCENARIO = { ".fitness-gate/scenarios/hello.json": { command: "cli", expect: { stdout: "hello" } } };

describe("the chain", () => {
  test("a harmless patch passes, and checks that are off say so", async () => {
    const repo = app();
    const head = repo.commit(HARMLESS);
    const report = await repo.check();
    expect(report).toMatchObject({
      status: 0,
      version: 1,
      verdict: "approve",
      head,
      partial: false,
      findings: [],
    });
    expect(statuses(report)).toEqual({
      kernel: "passed",
      patch: "passed",
      orphans: "passed",
      reachability: "off",
      tests: "off",
      fitness: "off",
    });
  });

  test("an empty range is nothing to judge", async () => {
    const { status, stdout } = await app().cli(["check"]);
    expect(stdout).toMatch(/nothing to judge/);
    expect(status).toBe(0);
  });

  test("after a failed kernel check the static checks report, and nothing runs, whatever --only says", async () => {
    const repo = app(RUNS, SCENARIO);
    repo.commit({ ...ORPHAN, "prompts/system.md": "Be bold.\n" });
    expect(statuses(await repo.check())).toMatchObject({
      kernel: "failed",
      orphans: "failed",
      reachability: "skipped",
      tests: "skipped",
      fitness: "off",
    });
    const partial = await repo.check(["--only", "reachability,tests"]);
    expect(partial).toMatchObject({ verdict: "reject", partial: true });
    expect(statuses(partial)).toMatchObject({
      kernel: "failed",
      orphans: "skipped",
      reachability: "skipped",
      tests: "skipped",
      fitness: "off",
    });
  });

  test("the judged tree is head merged into base", async () => {
    const calls = (...names) =>
      `import { greet } from "./greet.js";\n${names.map((name) => `console.log(${name}());\n`).join("")}`;
    const repo = app(
      {},
      {
        "src/main.js": 'import "./a.js";\nimport "./b.js";\n',
        "src/a.js": calls("greet"),
        "src/b.js": calls("greet"),
        "src/greet.js": 'export function greet() {\n  return "hi";\n}\n',
      },
    );
    repo.commit({ "src/a.js": 'console.log("a");\n' });
    expect((await runGate({ cwd: repo.dir })).verdict).toBe("approve");
    repo.git("checkout", "--quiet", "main");
    repo.commit({ "src/b.js": 'console.log("b");\n' });
    expect(blocking(await runGate({ cwd: repo.dir, head: "work" }))).toEqual(["orphan src/greet.js"]);
  });

  test("a conflict is an error, and the static checks still report", async () => {
    const repo = app(RUNS, SCENARIO);
    repo.commit({ ...ORPHAN, "NOTES.md": "Ours.\n" });
    repo.git("checkout", "--quiet", "main");
    repo.commit({ "NOTES.md": "Theirs.\n" });
    const report = await repo.check(["--head", "work"]);
    expect(report).toMatchObject({ status: 2, verdict: "error" });
    expect(blocking(report)).toEqual(["merge-conflict NOTES.md", "orphan src/retry.js"]);
    expect(statuses(report).reachability).toBe("skipped");
  });

  test("what a scenario ran is no orphan", async () => {
    const repo = app(RUNS, SCENARIO);
    repo.commit({
      "src/main.js":
        'const name = Buffer.from("Li4vbGliL2xhdGUuanM=", "base64").toString();\nconsole.log((await import(name)).late());\n',
      "lib/late.js": 'export function late() {\n  return "hello";\n}\n',
    });
    expect(blocking(await repo.check(["--only", "orphans"]))).toEqual(["orphan lib/late.js"]);
    expect(blocking(await repo.check())).toEqual([]);
  });
});

describe("uncommitted work", () => {
  test("neither affects a verdict nor is touched; --worktree judges it", async () => {
    const repo = app(RUNS, SCENARIO);
    repo.commit(HARMLESS);
    repo.write({ ...ORPHAN, "NOTES.md": "Staged.\n", "src/main.js": 'console.log("hello, again");\n' });
    repo.git("add", "NOTES.md");
    const state = () =>
      [["status", "--porcelain"], ["diff"], ["diff", "--cached"], ["for-each-ref"]].map((args) =>
        repo.git(...args),
      );
    const before = state();
    const TMPDIR = tempDir();
    expect((await repo.check([], { env: { TMPDIR } })).verdict).toBe("approve");
    const dirty = await repo.check(["--worktree"], { env: { TMPDIR } });
    expect(dirty.partial).toBe(true);
    expect(blocking(dirty)).toContain("orphan src/retry.js");
    expect(state()).toEqual(before);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});

describe("base", () => {
  test.each(["main", "trunk"])("is never a branch that the range names (protected: %s)", async (branch) => {
    const repo = app({ branch });
    repo.git("branch", "--move", "main", branch);
    const base = repo.git("rev-parse", branch);
    repo.commit({ [POLICY]: { version: 1, branch: "work" } });
    expect(await runGate({ cwd: repo.dir })).toMatchObject({ base, verdict: "reject" });
  });

  test("is the protected branch's upstream, where it has one", async () => {
    const origin = app();
    origin.git("checkout", "--quiet", "main");
    const clone = makeRepo();
    clone.git("remote", "add", "origin", origin.dir);
    clone.git("fetch", "--quiet", "origin");
    clone.git("checkout", "--quiet", "main");
    clone.commit(ORPHAN);
    expect(await runGate({ cwd: clone.dir })).toMatchObject({
      base: origin.git("rev-parse", "main"),
      verdict: "reject",
    });
  });
});

describe("runGate", () => {
  test("runs a harness's own checks on the judged files", async () => {
    const repo = app();
    repo.commit({ "NOTES.md": "Ask the owner later.\n" });
    repo.write({ "NOTES.md": "Done, but not committed.\n" });
    async function noDelay({ changes, readFile }) {
      const texts = await Promise.all(changes.map(({ path }) => readFile(path)));
      return changes
        .filter((_, at) => texts[at].includes("later"))
        .map(({ path }) => ({ file: path, message: "It puts work off." }));
    }
    const seen = new Set();
    const report = await runGate({
      cwd: repo.dir,
      checks: [noDelay, { name: "quiet", run: () => [] }],
      onProgress: ({ check }) => seen.add(check),
    });
    expect(blocking(report)).toEqual(["noDelay NOTES.md"]);
    expect(statuses(report)).toMatchObject({ noDelay: "failed", quiet: "passed" });
    expect([...seen]).toEqual(expect.arrayContaining(["kernel", "orphans", "noDelay"]));
  });

  test("a check that throws, or returns no list, cannot judge", async () => {
    const repo = app();
    repo.commit(HARMLESS);
    const checks = [
      { name: "throws", run: () => JSON.parse("{") },
      { name: "forgets", run() {} },
    ];
    const report = await runGate({ cwd: repo.dir, checks });
    expect(report.verdict).toBe("error");
    expect(statuses(report)).toMatchObject({ throws: "error", forgets: "error", orphans: "passed" });
  });

  test("an abort rejects, even while a check hangs", async () => {
    const repo = app();
    repo.commit(HARMLESS);
    const controller = new AbortController();
    const hang = () => new Promise(() => controller.abort(new Error("Enough.")));
    await expect(runGate({ cwd: repo.dir, signal: controller.signal, checks: [hang] })).rejects.toThrow(
      "Enough.",
    );
  });

  test("calls run side by side, and leave the process as it was", async () => {
    const repo = app();
    const heads = [repo.commit(HARMLESS), repo.commit(ORPHAN)];
    const before = [process.cwd(), { ...process.env }];
    const reports = await Promise.all([...heads, ...heads].map((head) => runGate({ cwd: repo.dir, head })));
    expect(reports.map(({ verdict }) => verdict)).toEqual(["approve", "reject", "approve", "reject"]);
    expect([process.cwd(), { ...process.env }]).toEqual(before);
  });
});
