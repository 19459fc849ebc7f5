// Pushes five patches to a real remote through the real hook, and prints what the gate says to each.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { createAgentRepository } from "../agent-repository.mjs";
import { PATCHES } from "./patches.mjs";

const parent = realpathSync(mkdtempSync(join(tmpdir(), "fitness-gate-demo-")));
process.on("exit", () => rmSync(parent, { recursive: true, force: true, maxRetries: 5 }));
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => process.exit(128 + constants.signals[name]));

const agent = createAgentRepository(parent);
const env = { ...agent.env, ...(process.stdout.isTTY ? { FORCE_COLOR: "1" } : {}) };
const remoteTip = () => agent.git("--git-dir", agent.remote, "rev-parse", "main");
const summary = [];

for (const [index, { story, message, files, signed, refusedFor }] of PATCHES.entries()) {
  const label = `${"abcde"[index]}. ${story}`;
  console.log(
    `\n${"=".repeat(80)}\n${label}\n\n$ git commit ${signed ? "-S " : ""}-m "${message}"\n$ git push origin main\n`,
  );
  agent.git("reset", "--quiet", "--hard", "origin/main");
  agent.edit(files);
  agent.commit(message, { signed });
  const push = agent.run("git", ["push", "--quiet", "origin", "main"], { env });
  // Lets a pending Ctrl-C end the demo.
  await setImmediate();
  const output = push.stdout + push.stderr;
  console.log(output.trimEnd());

  const accepted = remoteTip() === agent.git("rev-parse", "HEAD");
  const asExpected = refusedFor ? !accepted && refusedFor.test(stripVTControlCharacters(output)) : accepted;
  summary.push(`${accepted ? "accepted" : "refused "}  ${label}${asExpected ? "" : "  (NOT AS EXPECTED)"}`);
  if (!asExpected) process.exitCode = 1;
}

console.log(`\n${"=".repeat(80)}\n${summary.join("\n")}`);
