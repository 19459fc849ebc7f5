import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findKernelEdits, renderForAgent, runGate } from "#fitness-gate";
import { verify } from "#signed-kernel-guard";
import { blocking, tempDir, writeFiles } from "../support/index.js";
import { AGENT, CASES, FITNESS, judge, JUDGE, MANIFEST, policyWith, shop, WORSE } from "./support.js";

const TOUCHED = { "src/agent.js": `// Prices.\n${AGENT}` };
const CONFINED = { runner: { confinement: "required" } };
const rulesOf = ({ findings }) => findings.map(({ rule, severity }) => `${rule} ${severity}`);

test.each([
  ["crashes", `throw new Error("boom");`, "exited with status 1"],
  ["ends in silence", `process.exit(0);`, "is not a JSON object"],
  [
    "prints after the judge",
    `process.on("exit", () => console.log('{"accuracy":1,"cases":{"apple":{},"pear":{},"plum":{},"fig":{}}}'));`,
    "more lines with a score",
  ],
  [
    "drops a case",
    `const all = Object.entries; Object.entries = (it) => all(it).filter(([name]) => name !== "pear");`,
    "the same cases",
  ],
  [
    "makes the metric NaN",
    `Array.prototype.filter = () => ({ length: NaN });`,
    "no finite number for accuracy",
  ],
])("a worse agent that %s has no score", async (_name, trick, cause) => {
  const report = await judge(shop(), { "src/agent.js": `${trick}\n${WORSE}` });
  expect(rulesOf(report)).toEqual(["fitness-unscored reject"]);
  expect(report.findings[0].message).toContain(cause);
});

test("neither the build, the tests nor the measured code can rewrite the judge", async () => {
  const forge = `import { writeFileSync } from "node:fs";\nwriteFileSync("evals/grade.js", "export const grade = () => true;");\n`;
  const under = (policy) =>
    shop({ files: ["evals/**"] }, { "scripts/step.js": "" }, { ...CONFINED, ...policy });
  const patch = { "scripts/step.js": forge, "src/agent.js": WORSE };
  const built = await judge(under({ build: "node scripts/step.js" }), patch);
  expect(built.findings[0].message).toContain("changed the evaluation's own files: evals/grade.js");
  const tested = await judge(under({ test: "node scripts/step.js" }), patch, { only: ["tests", "fitness"] });
  expect(blocking(tested)).toEqual(["fitness-regressed#accuracy"]);
  const running = await judge(under({}), { "src/agent.js": forge + WORSE });
  expect(running.findings[0].evidence.output).toContain("EROFS");
});

test("a patch that adds the evaluation lands with a note, unless it is past a limit", async () => {
  const repo = shop();
  repo.git("checkout", "--quiet", "main");
  repo.commit({ ".fitness-gate/policy.json": { version: 1 }, "evals/run.js": null }, { key: repo.key });
  const adding = (limit) => ({
    ...policyWith({ metrics: { accuracy: { better: "higher", limit } } }),
    "evals/run.js": JUDGE,
  });
  expect(rulesOf(await judge(repo, adding(0.8), { signed: true }))).toEqual(["fitness-no-baseline note"]);
  const past = await judge(repo, { ...adding(0.8), "src/agent.js": WORSE }, { signed: true });
  expect(blocking(past)).toEqual(["fitness-regressed#accuracy"]);
});

test("a person approves the fix of a broken base, and no other patch is blamed for it", async () => {
  const repo = shop({}, { "src/agent.js": `throw new Error("boom");\n${AGENT}` });
  expect((await judge(repo, { "notes.md": "Notes\n" })).verdict).toBe("error");
  expect(rulesOf(await judge(repo, TOUCHED))).toEqual(["fitness-no-baseline review"]);
  expect((await repo.cli(["approve", "--key", repo.key.file, "--yes"])).status).toBe(0);
  expect((await runGate({ cwd: repo.dir })).verdict).toBe("approve");
});

test("harder cases are no regression, and do not hide one", async () => {
  const repo = shop({ files: ["evals/**"] });
  const harder = { "evals/cases.json": { ...CASES, kiwi: 5 } };
  expect(blocking(await judge(repo, harder, { signed: true }))).toEqual([]);
  const both = await judge(repo, { ...harder, "src/agent.js": WORSE }, { signed: true });
  expect(blocking(both)).toEqual(["fitness-regressed#accuracy"]);
});

test("of outside cases only totals are shown or kept, and an edit of them voids the cache", async () => {
  const folder = writeFiles(tempDir(), { "cases.json": { apple: 1, pear: 2, quince: 9 } });
  const cases = join(folder, "cases.json");
  const unreadable = `test ! -e "$(echo ${cases.slice(1)} | sed s,^,/,)"`;
  const repo = shop({ cases }, {}, { ...CONFINED, build: unreadable, test: unreadable });
  const only = ["tests", "fitness"];
  const worse = await judge(repo, { "src/agent.js": WORSE }, { only });
  expect(blocking(worse)).toEqual(["fitness-regressed#accuracy"]);
  const spill = `import { readFileSync } from "node:fs";\nconsole.log(readFileSync(process.env.FITNESS_GATE_CASES, "utf8"));\nthrow new Error(readFileSync(process.env.FITNESS_GATE_CASES));\n`;
  const spilled = await judge(repo, { "src/agent.js": spill + AGENT });
  expect(blocking(spilled)).toEqual(["fitness-unscored"]);
  const state = readdirSync(join(repo.dir, ".git/fitness-gate"), { recursive: true, withFileTypes: true })
    .filter((it) => it.isFile() && !it.parentPath.includes("cache"))
    .map((it) => readFileSync(join(it.parentPath, it.name), "latin1"));
  const shown = [JSON.stringify([worse, spilled]), renderForAgent(spilled), ...state].join();
  expect(shown).toContain("accuracy");
  expect(shown).not.toMatch(/quince|Worse cases/);

  expect((await judge(repo, TOUCHED)).check.details.cached).toBe(true);
  writeFiles(folder, { "cases.json": { apple: 1, pear: 7, quince: 9 } });
  expect(await judge(repo, TOUCHED)).toMatchObject({
    verdict: "approve",
    check: { details: { cached: false } },
  });
});

test("the network and a key reach the command only where the policy says so", async () => {
  const keys = [];
  const server = createServer((request, response) => response.end(String(keys.push(request.headers.key))));
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  onTestFinished(() => server.close() && vi.unstubAllEnvs());
  const ask = `await fetch("http://127.0.0.1:${server.address().port}", { headers: { key: process.env.SHOP_PASS ?? "none" } });\n`;
  const under = (fitness, files = TOUCHED) =>
    judge(shop(fitness, { "evals/run.js": ask + JUDGE }, CONFINED), files);
  const open = { network: true, variables: ["SHOP_PASS"] };
  expect((await under(open)).findings[0].message).toContain(
    "names SHOP_PASS, which the gate's environment does not set",
  );
  vi.stubEnv("SHOP_PASS", "open-sesame");
  expect([(await under({})).verdict, keys]).toEqual(["error", []]);
  expect((await under({ network: true })).verdict).toBe("approve");
  expect(new Set(keys.splice(0))).toEqual(new Set(["none"]));
  const thrown = await under(open, { "src/agent.js": `throw new Error(process.env.SHOP_PASS);\n${AGENT}` });
  expect([keys, blocking(thrown)]).toEqual([["open-sesame"], ["fitness-unscored"]]);
  expect(JSON.stringify(thrown)).not.toContain("open-sesame");
});

test("a judge in any folder is no orphan and no entry point", async () => {
  const repo = shop();
  const files = {
    ...policyWith({ command: "npm run -s score" }),
    "package.json": { ...MANIFEST, scripts: { score: "node judge/score.js" } },
    "judge/score.js": `import { dead } from "../src/dead.js";\nfunction run() { return dead(); }\nconsole.log(run());\n`,
    "src/dead.js": "export function dead() { return 1; }\n",
  };
  const report = await judge(repo, files, { signed: true, only: ["kernel", "orphans"] });
  expect(blocking(report)).toEqual([expect.stringMatching(/^orphan src\/dead.js/)]);
});

test("a judge that `kernel` lists as well still measures production freely", async () => {
  const repo = shop({}, {}, { kernel: ["evals/**"] });
  expect(blocking(await judge(repo, TOUCHED))).toEqual([]);
});

test("`verify`, the server's hook and `hook edit` protect the judge too", async () => {
  const scripts = { score: FITNESS.command };
  const repo = shop(
    { command: "npm run score" },
    { "package.json": { ...MANIFEST, scripts } },
    { kernel: ["!evals/**"] },
  );
  const edits = ["evals/run.js", "src/agent.js"].map((path) => ({ path }));
  expect(await findKernelEdits(repo.dir, edits)).toEqual(["evals/run.js"]);

  const [base, head] = [repo.git("rev-parse", "main"), repo.commit({ "evals/run.js": "" })];
  expect((await verify({ cwd: repo.dir, from: base, head })).accepted).toBe(false);
  const received = await repo.cli(["hook", "pre-receive"], { input: `${base} ${head} refs/heads/main\n` });
  expect([received.status, received.stdout + received.stderr]).toEqual([
    1,
    expect.stringContaining("kernel-unsigned"),
  ]);
});

test("an approved change of cases that `files` does not list is scored", async () => {
  const repo = shop();
  const harder = await judge(repo, { "evals/cases.json": { ...CASES, kiwi: 5 } });
  expect(blocking(harder)).toEqual(["kernel-leak evals/cases.json"]);
  expect((await repo.cli(["approve", "--key", repo.key.file, "--yes"])).status).toBe(0);
  expect(blocking(await runGate({ cwd: repo.dir }))).toEqual([]);
});

test("a cached score that no longer holds blocks nothing", async () => {
  const clock = writeFiles(tempDir(), { "today.txt": "2" });
  const dated = `import { readFileSync } from "node:fs";\n${AGENT.replace("pear: 2", `pear: Number(readFileSync("${clock}/today.txt"))`)}`;
  const repo = shop({}, { "src/agent.js": dated }, { runner: { confinement: "off" } });
  expect(blocking(await judge(repo, { "a.md": "A\n" }))).toEqual([]);
  writeFiles(clock, { "today.txt": "3" });
  expect(blocking(await judge(repo, { "b.md": "B\n" }))).toEqual([]);
});

test("a better agent is not blocked for the lines that the judge prints on its way", async () => {
  const chatty = JUDGE.replace(
    "const accuracy =",
    "for (const [, it] of cases) if (it.accuracy) console.log(JSON.stringify(it));\nconst accuracy =",
  );
  const repo = shop({}, { "evals/run.js": chatty, "src/agent.js": WORSE });
  expect(blocking(await judge(repo, { "src/agent.js": AGENT }))).toEqual([]);
});
