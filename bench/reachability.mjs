// Times a scenario against the same run bare and under c8; or, given a repository, its checkout.
// Usage: node bench/reachability.mjs [REPOSITORY]   (REPOSITORY with its node_modules installed)
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { GATE_IDENTITY, NO_GIT_SETTINGS, openRepository, resolveCommit } from "#core";
import { openCheckout } from "#runner";
import { median } from "./timing.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const ROUNDS = Number(process.env.ROUNDS ?? 9);
const PROGRAMS = {
  "CPU-heavy": `
    const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
    console.log("done", fibonacci(38));`,
  "loads ts-morph": `
    import { Project } from "ts-morph";
    const parse = (text) => new Project({ useInMemoryFileSystem: true }).createSourceFile("a.ts", text);
    console.log("done", parse("function a() {}").getFunctions().length);`,
  "loads openai": `
    import OpenAI from "openai";
    const connect = () => new OpenAI({ apiKey: "none" });
    console.log("done", connect().maxRetries);`,
};

const wholeMedian = (values) => Math.round(median(values));

function project(program) {
  const cwd = mkdtempSync(join(tmpdir(), "reach-bench-"));
  const files = {
    "package.json": '{ "type": "module" }',
    ".gitignore": "node_modules\ncoverage\n",
    "src/cli.js": program,
    ".fitness-gate/policy.json": '{ "version": 1, "commands": { "cli": "node src/cli.js" } }',
    ".fitness-gate/scenarios/run.json": '{ "command": "cli", "expect": { "stdout": "done" } }',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  const env = { ...process.env, ...NO_GIT_SETTINGS, ...GATE_IDENTITY };
  for (const args of ["init -q", "add .", "commit -qm Start"])
    execFileSync("git", args.split(" "), { cwd, env });
  return cwd;
}

function timeProgram(cwd) {
  const times = {};
  const note = (name, ms) => (times[name] ??= []).push(ms);
  const run = (name, ...args) => {
    const started = performance.now();
    const output = execFileSync(process.execPath, args, { cwd, encoding: "utf8" });
    note(name, performance.now() - started);
    return output;
  };
  const reach = (cache, ...flags) => {
    const bin = join(ROOT, "packages/cli/dist/bin.js");
    const args = [bin, "reach", "--head", "HEAD", "--format", "json", ...flags];
    const { scenarios, functions } = JSON.parse(run(`whole \`reach\`, ${cache}`, ...args));
    if (!functions.every(({ ran }) => ran)) throw new Error("The scenario's function was not seen to run.");
    note(`scenario, ${cache}`, scenarios[0].durationMs);
  };
  for (let round = 0; round <= ROUNDS; round++) {
    run("bare", "src/cli.js");
    // Like a scenario, this runs the program and maps its coverage. Unlike one, it starts a process to do so.
    run("c8", join(ROOT, "node_modules/c8/bin/c8.js"), process.execPath, "src/cli.js");
    run("c8's own start", join(ROOT, "node_modules/c8/bin/c8.js"), "--version");
    note("c8, without its start", times.c8.at(-1) - times["c8's own start"].at(-1));
    reach("cached");
    reach("no cache", "--no-cache");
  }
  // The first round fills the caches.
  const bare = wholeMedian(times.bare.slice(1));
  const cell = (ms) => `${ms} ms (${(ms / bare).toFixed(1)}x)`;
  return Object.fromEntries(
    Object.entries(times).map(([name, all]) => [name, cell(wholeMedian(all.slice(1)))]),
  );
}

async function timeCheckout(directory) {
  const repository = await openRepository(directory);
  const head = await resolveCommit(repository, "HEAD");
  const times = { checkout: [], "first copy": [], "next copy": [], removal: [], total: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const marks = [performance.now()];
    const checkout = await openCheckout(repository, head, {});
    marks.push(performance.now());
    for (let copies = 0; copies < 2; copies++)
      await checkout.withCopy(async () => marks.push(performance.now()));
    await checkout.close();
    marks.push(performance.now());
    for (const [at, list] of Object.values(times).slice(0, -1).entries())
      list.push(marks[at + 1] - marks[at]);
    times.total.push(marks.at(-1) - marks[0]);
    const { snapshot, dependencies, confinement } = checkout;
    if (round === 0)
      console.log(`${snapshot.files.size} files, dependencies ${dependencies}, ${confinement.kind}`);
  }
  console.table(
    Object.fromEntries(Object.entries(times).map(([name, all]) => [name, `${wholeMedian(all)} ms`])),
  );
}

if (process.argv[2]) await timeCheckout(process.argv[2]);
for (const [name, program] of process.argv[2] ? [] : Object.entries(PROGRAMS)) {
  const cwd = project(program);
  try {
    console.log(name);
    console.table(timeProgram(cwd));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
