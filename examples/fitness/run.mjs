// A person signs two changes of the prompt. The one that lowers the score is refused, and the better one lands.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { land, renderForAgent } from "fitness-gate";

const GATE = fileURLToPath(new URL("../../packages/cli/dist/bin.js", import.meta.url));
const POLICY = {
  version: 1,
  kernel: ["prompts/**"],
  fitness: { command: "node evals/run.js", files: ["evals/**"], metrics: { accuracy: { better: "higher" } } },
};
const CHANGES = [
  { branch: "shorter", from: '"refund" and "invoice"', to: '"refund"' },
  { branch: "deliveries", from: '"parcel"', to: '"parcel" and "delivery"' },
];

// The user's own git settings would change the story.
Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" });
const parent = realpathSync(mkdtempSync(join(tmpdir(), "fitness-gate-fitness-")));
process.on("exit", () => rmSync(parent, { recursive: true, force: true, maxRetries: 5 }));
const [cwd, key] = [join(parent, "help-desk"), join(parent, "owner")];
const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8" });

function signedCommit(message) {
  run("git", "add", "--all");
  run(
    "git",
    "-c",
    "gpg.format=ssh",
    "-c",
    `user.signingkey=${key}`,
    "commit",
    "--quiet",
    "-S",
    "-m",
    message,
  );
}

cpSync(new URL("project", import.meta.url), cwd, { recursive: true });
run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key);
mkdirSync(join(cwd, ".fitness-gate"));
writeFileSync(join(cwd, ".fitness-gate/policy.json"), JSON.stringify(POLICY));
writeFileSync(
  join(cwd, ".fitness-gate/allowed_signers"),
  `owner@example.com ${readFileSync(`${key}.pub`, "utf8")}`,
);
run("git", "init", "--quiet", "--initial-branch=main");
run("git", "config", "user.name", "Owner");
run("git", "config", "user.email", "owner@example.com");
signedCommit("Start under the gate");

for (const { branch, from, to } of CHANGES) {
  run("git", "switch", "--quiet", "--create", branch, "main");
  const prompt = join(cwd, "prompts/system.md");
  writeFileSync(prompt, readFileSync(prompt, "utf8").replace(from, to));
  signedCommit(`Say ${to} in the prompt`);
  const landing = await land({ cwd, branch, reason: "Improve the prompt" });
  console.log(`The prompt says ${to} in place of ${from}.\n${renderForAgent(landing)}`);
  for (const { name, summary } of landing.checks)
    if (/kernel|fitness/.test(name)) console.log(`${name}: ${summary}`);
  console.log(landing.landed ? `Landed as ${landing.commit}.\n` : "Not landed.\n");
}
console.log(/^Fitness[^]*?\n\n/m.exec(run(process.execPath, GATE, "reflect", "--quick"))[0].trimEnd());
