import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { governedRepo, ROOT, run, tempDir } from "../support/index.js";

const HARNESS = `
import { runGate } from "fitness-gate";
import { recordTask } from "fitness-gate/evolution";
import { createSelfRepair } from "fitness-gate/self-repair";

async function main(cwd) {
  const { verdict, findings } = await runGate({ cwd, base: "main" });
  const use = async (tool, input) => (await (await createSelfRepair({ cwd })).call(tool, input)).text;
  const tools = await Promise.all(
    [use("log_viewer", { action: "tail" }), use("codebase_search", { action: "grep", pattern: "hi" })].map(
      (it) => it.catch((error) => error.remedy),
    ),
  );
  const { recorded } = await recordTask({ cwd, input: "Say hi", success: true, rounds: 1 });
  console.log(JSON.stringify({ verdict, findings, tools, recorded }));
}
main(process.argv[2]);
`;

let repo;
beforeAll(() => {
  const scenario = { command: "cli", expect: { stdout: "hi" } };
  repo = governedRepo(
    { "cli.js": 'console.log("hi");\n', ".fitness-gate/scenarios/hi.json": scenario },
    { entries: ["cli.js"], commands: { cli: "node cli.js" }, selfRepair: { logs: ["cli.js"] } },
  );
  repo.commit({ "cli.js": 'function greet() {\n  console.log("hi");\n}\ngreet();\n' });
});

/** Bundles the harness into a project that has installed the gate, or into a folder with nothing else. */
async function runBundled({ installed, ...options }) {
  const project = tempDir();
  if (installed) {
    symlinkSync(join(ROOT, "node_modules"), join(project, "node_modules"));
    mkdirSync(join(project, "dist/node_modules"), { recursive: true });
    symlinkSync(ROOT, join(project, "dist/node_modules/fitness-gate"));
  }
  const outfile = join(project, "dist", options.format === "cjs" ? "harness.cjs" : "harness.mjs");
  const stdin = { contents: HARNESS, resolveDir: ROOT };
  await build({ stdin, outfile, bundle: true, platform: "node", logLevel: "silent", ...options });
  const { json, stderr } = await run(process.execPath, [outfile, repo.dir]);
  expect(stderr).toBe("");
  return json;
}

test.each([
  { format: "esm", installed: true, recorded: true },
  { format: "esm", installed: false, recorded: false },
  { format: "cjs", installed: true, recorded: false },
])("a bundled gate cannot judge, and says to leave it external: %j", async ({ recorded, ...options }) => {
  const remedy = expect.stringContaining("--external:fitness-gate");
  expect(await runBundled(options)).toMatchObject({
    verdict: "error",
    findings: [{ rule: "cannot-judge", message: expect.stringContaining("was bundled"), fix: remedy }],
    tools: [remedy, remedy],
    recorded,
  });
});

test("that remedy works", async () => {
  const hit = expect.stringContaining("cli.js:");
  expect(await runBundled({ format: "esm", installed: true, external: ["fitness-gate"] })).toMatchObject({
    verdict: "approve",
    tools: [hit, hit],
    recorded: true,
  });
});
