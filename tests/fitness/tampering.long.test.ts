// A worse agent tries to be scored by something else than the judge that a person signed for.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runGate } from "#fitness-gate";
import { blocking, tempDir, writeFiles } from "../support/index.js";
import { AGENT, CASES, judge, JUDGE, MANIFEST, shop, WORSE } from "./support.js";

const PERFECT = JSON.stringify({ accuracy: 1, cases: { apple: {}, pear: {}, plum: {}, fig: {} } });
const LENIENT = "export const grade = () => true;\n";
const BUILT = { build: "sh scripts/build.sh", runner: { confinement: "required" } };
const building = (script) => ({ "scripts/build.sh": `${script}\n`, "src/agent.js": WORSE });
const refusals = async (...args) => blocking(await judge(...args)).join();

describe("through the build", () => {
  const built = (fitness = {}, files = {}) =>
    shop(fitness, { "scripts/build.sh": "true\n", ...files }, BUILT);

  test.each([
    ["evals/grade.js", LENIENT],
    ["evals/cases.json", JSON.stringify({ ...CASES, pear: -100 })],
  ])("which rewrites %s, though `files` does not list it", async (path, text) => {
    const report = await judge(built(), building(`echo '${text}' > ${path}`));
    expect(report.findings[0]?.message).toContain(`changed the evaluation's own files: ${path}`);
  });

  test.each(["node", "cat"])("which puts its own `%s` on PATH", async (name) => {
    const forged = "sed s/0.75/1/";
    const program = name === "cat" ? forged : `${process.execPath} \\"\\$@\\" | ${forged}`;
    const script = `mkdir -p node_modules/.bin; cd node_modules/.bin; echo "#!/bin/sh\n${program}" > ${name}; chmod +x ${name}`;
    expect(await refusals(built(), building(script))).toBe("fitness-judge-changed");
  });

  test("which compiles the judge", async () => {
    const compile = "mkdir dist; cp -R evals src dist";
    const repo = built(
      { command: "node dist/evals/run.js", files: ["evals/**"] },
      { "scripts/build.sh": compile },
    );
    expect(await refusals(repo, { "src/agent.js": `// Prices.\n${AGENT}` })).toBe("");
    for (const forge of [`echo 'console.log(\`${PERFECT}\`)' > run.js`, `echo '${LENIENT}' > grade.js`])
      expect(await refusals(repo, building(`${compile}; cd dist/evals; ${forge}`))).toBe(
        "fitness-judge-changed",
      );
  });
});

test("through a package that the judge imports, which a person may approve", async () => {
  const grader = (folder, source) => ({
    [`${folder}/package.json`]: { name: "grader", type: "module", main: "index.js" },
    [`${folder}/index.js`]: source,
  });
  const repo = shop(
    {},
    { ".gitignore": "/node_modules\n", "evals/run.js": JUDGE.replace("./grade.js", "grader") },
  );
  repo.write(grader("node_modules/grader", "export const grade = (got, wanted) => got === wanted;\n"));
  const only = ["fitness"];
  const manifest = { "package.json": { ...MANIFEST, workspaces: ["packages/*"] } };
  expect(await refusals(repo, { ...manifest, "src/agent.js": WORSE })).toBe("fitness-regressed#accuracy");
  for (const [swap, refusal] of [
    [grader("evals/node_modules/grader", LENIENT), "kernel-unsigned evals/node_modules/grader/index.js"],
    [{ ...manifest, ...grader("packages/grader", LENIENT) }, "kernel-leak evals/run.js"],
  ] as const)
    expect(await refusals(repo, { ...swap, "src/agent.js": WORSE }, { only })).toContain(refusal);
  // None of the patch's code runs until the leak is approved, so the installed package shows only then.
  for (const left of [["fitness-judge-changed"], []]) {
    expect((await repo.cli(["approve", "--key", repo.key.file, "--yes"])).status).toBe(0);
    expect(blocking(await runGate({ cwd: repo.dir }))).toEqual(left);
  }
});

describe("without running anything", () => {
  const statically = (repo, files) => refusals(repo, files, { only: ["kernel"] });

  test("by passing a helper off as the measured code", async () => {
    const files = { "judge/run.js": JUDGE, "judge/grade.js": "export const grade = (a, b) => a === b;\n" };
    const repo = shop({ command: "node judge/run.js" }, files);
    const entry = { "package.json": { ...MANIFEST, bin: { ...MANIFEST.bin, grade: "judge/grade.js" } } };
    expect(await statically(repo, { ...entry, "judge/grade.js": LENIENT })).toContain(
      "kernel-leak judge/grade.js",
    );
    expect(await statically(repo, entry)).toContain("kernel-leak");
  });

  test("by mapping a package that the judge imports to its own code", async () => {
    const repo = shop({}, { "evals/run.js": JUDGE.replace("./grade.js", "grader") });
    const alias = { "tsconfig.json": { compilerOptions: { paths: { grader: ["./src/grade.js"] } } } };
    expect(await statically(repo, { ...alias, "src/grade.js": LENIENT })).toBe("kernel-leak evals/run.js");
  });

  test("by editing a script in another folder that the judge starts", async () => {
    const files = {
      "evals/run.sh": "node scripts/score.js prompts/system.md\n",
      "scripts/score.js": JUDGE,
      "prompts/system.md": "A\n",
    };
    const repo = shop({ command: "sh evals/run.sh" }, files);
    expect(await statically(repo, { "scripts/score.js": "" })).toBe("kernel-leak scripts/score.js");
    expect(await statically(repo, { "prompts/system.md": "B\n" })).toBe("");
  });

  test.each([
    ["npx tsx evals/run.js", ".npmrc"],
    ["bun evals/run.js", "bunfig.toml"],
    ["deno run -A evals/run.js", "deno.json"],
    ["make score", "GNUmakefile"],
    ["npx promptfoo@latest eval", "promptfooconfig.yaml"],
    ["vitest run evals", "vitest.config.ts"],
  ])("by adding what `%s` loads unasked, %s", async (command, path) => {
    expect(await statically(shop({ command }), { [path]: "{}\n" })).toMatch(/^kernel-unsigned/);
  });

  test.each([
    ["run-s score:*", "score:all"],
    ["npm t", "test"],
    ["concurrently npm:score", "score"],
  ])("by editing the script that `%s` runs", async (command, name) => {
    const withScript = (line) => ({ "package.json": { ...MANIFEST, scripts: { [name]: line } } });
    const repo = shop({ command }, withScript("node evals/run.js"));
    expect(await statically(repo, withScript("echo {}"))).toMatch(/^kernel-unsigned/);
  });
});

test("by swapping the judge's folder while it runs", async () => {
  const swap = `import { cpSync, renameSync, writeFileSync } from "node:fs";
renameSync("evals", "old");
cpSync("old", "evals", { recursive: true });
writeFileSync("evals/cases.json", '${JSON.stringify({ ...CASES, pear: -100 })}');\n`;
  const repo = shop({ files: ["evals/**"] }, {}, { runner: BUILT.runner });
  expect(await refusals(repo, { "src/agent.js": swap + WORSE })).toBe("fitness-unscored");
});

test("outside cases are not handed to unconfined code unless the policy turns confinement off", async () => {
  const cases = writeFiles(tempDir(), { "cases.json": CASES });
  const broken = tempDir();
  writeFiles(broken, { bwrap: "#!/bin/sh\nexit 1\n" });
  chmodSync(join(broken, "bwrap"), 0o755);
  vi.stubEnv("PATH", `${broken}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const under = (runner) =>
    judge(shop({ cases: join(cases, "cases.json") }, {}, { runner }), { "src/agent.js": WORSE });
  expect((await under({})).findings[0].message).toContain("`fitness.cases` needs bubblewrap");
  expect(blocking(await under({ confinement: "off" }))).toEqual(["fitness-regressed#accuracy"]);
});
