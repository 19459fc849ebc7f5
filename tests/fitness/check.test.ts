import { expect, test } from "vitest";
import { runGate } from "#fitness-gate";
import { blocking, governedRepo } from "../support/index.js";
import { AGENT, judge, MANIFEST, shop, WORSE } from "./support.js";

const RELEASED = ["kernel", "patch", "orphans", "reachability", "tests"];

test("a worse agent is refused, and base's deterministic score is then cached", async () => {
  const repo = shop();
  const worse = await judge(repo, { "src/agent.js": WORSE });
  expect(blocking(worse)).toEqual(["fitness-regressed#accuracy"]);
  expect(worse.findings[0].message).toMatch(/accuracy 1 -> 0.75 .* Worse cases: "pear"/);
  expect(worse.runs).toEqual(["base", "head", "head", "base", "base", "head"]);

  const same = await judge(repo, { "src/agent.js": `// Prices.\n${AGENT}` }, { only: undefined });
  expect(same).toMatchObject({ verdict: "approve", partial: false, runs: ["head", "head", "head"] });
  expect(await runGate({ cwd: repo.dir, only: RELEASED })).toMatchObject({ partial: true });
});

test("the judge is kernel, and so are the scripts that lead to it", async () => {
  const scripts = { score: "npm run inner", inner: "node evals/run.js", other: "true" };
  const repo = shop({ command: "npm run -s score" }, { "package.json": { ...MANIFEST, scripts } });
  const withScript = (script) => ({ "package.json": { ...MANIFEST, scripts: { ...scripts, ...script } } });
  const refusals = async (files) => blocking(await judge(repo, files, { only: ["kernel"] })).join();
  expect(await refusals({ "evals/run.js": "" })).toMatch(/^kernel-unsigned/);
  expect(await refusals(withScript({ postinner: "echo {}" }))).toMatch(/^kernel-unsigned/);
  expect(await refusals({ "evals/grade.js": "export const grade = () => true;\n" })).toBe(
    "kernel-leak evals/grade.js",
  );
  expect(await refusals({ "evals/cases.json": { apple: 1 } })).toBe("kernel-leak evals/cases.json");
  expect(await refusals({ ...withScript({ other: "false" }), "src/agent.js": WORSE })).toBe("");
});

test("without the key it is off, the five other checks are whole, and a harness may use its name", async () => {
  const repo = governedRepo();
  repo.commit({ "notes.md": "Notes\n" });
  const statuses = ({ checks }) =>
    checks.filter(({ name }) => name === "fitness").map(({ status }) => status);
  const report = await runGate({ cwd: repo.dir, only: RELEASED });
  expect([report.verdict, report.partial, statuses(report)]).toEqual(["approve", false, ["off"]]);
  const own = await runGate({
    cwd: repo.dir,
    checks: [{ name: "fitness", run: () => [{ message: "Worse." }] }],
  });
  expect([own.verdict, statuses(own)]).toEqual(["reject", ["failed"]]);
});
