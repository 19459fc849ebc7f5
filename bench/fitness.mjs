// What the fitness check adds to the builds and the evaluation's own runs. Usage: node bench/fitness.mjs [SECONDS]
// The build and each run of the evaluation wait for SECONDS (2 by default), as one that calls a model does.
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { runGate } from "fitness-gate";
import { scaled } from "./timing.mjs";

const SECONDS = Number(process.argv[2] ?? 2);
/** The most that the check may add, as a share. It is not enforced below the full size. */
const BOUND = 0.1;
const FILES = scaled(500);
const BUILD = `sleep ${SECONDS}`;
const EVALUATION = "node evals/run.js";

Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" });
const parent = realpathSync(mkdtempSync(join(tmpdir(), "fitness-gate-bench-")));
process.on("exit", () => rmSync(parent, { recursive: true, force: true }));
const [cwd, key] = [join(parent, "agent"), join(parent, "key")];
const git = (...args) => execFileSync("git", args, { cwd });
const shell = (line) => promisify(execFile)("sh", ["-c", line], { cwd });

function commit(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  git("add", "--all");
  const settings = [
    "user.name=Owner",
    "user.email=owner@example.com",
    "gpg.format=ssh",
    `user.signingkey=${key}`,
  ];
  git(...settings.flatMap((it) => ["-c", it]), "commit", "--quiet", "-S", "-m", "Change");
}

async function time(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
execFileSync("git", ["init", "--quiet", "--initial-branch=main", cwd]);
const fitness = { command: EVALUATION, metrics: { accuracy: { better: "higher" } } };
commit({
  ".fitness-gate/policy.json": { version: 1, build: BUILD, fitness },
  ".fitness-gate/allowed_signers": `owner@example.com ${readFileSync(`${key}.pub`, "utf8")}`,
  "package.json": { type: "module" },
  "evals/run.js": `const cases = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [at, { accuracy: 1 }]));
setTimeout(() => console.log(JSON.stringify({ accuracy: 1, cases })), ${SECONDS * 1000});`,
  ...Object.fromEntries(
    Array.from({ length: FILES }, (_, at) => [`src/${at % 20}/${at}.js`, `export default ${at};\n`]),
  ),
});
git("switch", "--quiet", "--create", "work");

console.log(`${FILES} files, 1,000 cases, ${SECONDS} s for a build and for a run`);
for (const label of ["both trees", "base cached"]) {
  commit({ "src/0/0.js": `export default "${label}";\n` });
  let runs = 0;
  const onProgress = ({ message }) => (runs += Number(message.startsWith("scoring")));
  const { verdict, checks } = await runGate({ cwd, only: ["fitness"], onProgress });
  const { durationMs, details } = checks.find(({ name }) => name === "fitness");
  if (verdict !== "approve" || details.cached !== (label === "base cached"))
    throw new Error(JSON.stringify(checks));
  // The check builds both trees side by side, so one build is counted.
  const bare = await time(async () => {
    await shell(BUILD);
    for (let run = 0; run < runs; run++) await shell(EVALUATION);
  });
  const added = durationMs - bare;
  const share = `${((100 * added) / bare).toFixed(1)}%`;
  console.log(
    `${label}: ${runs} runs, bare ${Math.round(bare)} ms, check ${durationMs} ms, adds ${Math.round(added)} ms, ${share}`,
  );
  if (added <= BOUND * bare) continue;
  console.error(`${label}: the check adds more than ${100 * BOUND}%.`);
  if (FILES >= 500) process.exitCode = 1;
}
