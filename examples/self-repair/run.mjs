// Plays the person in a conversation with a supervised agent that fixes itself, breaks itself, and recovers.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createAgentRepository } from "../agent-repository.mjs";

const parent = realpathSync(mkdtempSync(join(tmpdir(), "fitness-gate-self-repair-")));
process.on("exit", () => rmSync(parent, { recursive: true, force: true, maxRetries: 5 }));

const agent = createAgentRepository(parent, (repository) => {
  const { dir } = repository;
  cpSync(fileURLToPath(new URL("overlay", import.meta.url)), dir, { recursive: true });
  const policy = JSON.parse(readFileSync(join(dir, ".fitness-gate/policy.json"), "utf8"));
  policy.entries.push("src/serve.ts");
  policy.selfRepair = {
    logs: ["logs/agent.log"],
    delaySeconds: 1,
    health: { seconds: 1 },
    probationSeconds: 600,
  };
  repository.edit({ ".fitness-gate/policy.json": `${JSON.stringify(policy, null, 2)}\n` });
});

const gate = join(agent.dir, "node_modules/.bin/fitness-gate");
let supervisor;
let closed;
let unread = "";
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => supervisor.kill(name));

async function startSupervisor() {
  console.log("\n$ fitness-gate supervise -- node dist/serve.js");
  unread = "";
  const args = [gate, "supervise", "--", "node", "dist/serve.js"];
  supervisor = spawn(process.execPath, args, { cwd: agent.dir, env: agent.env });
  closed = once(supervisor, "close");
  for (const stream of [supervisor.stdout, supervisor.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      process.stdout.write(text);
      unread += text;
    });
  }
  await waitFor(...IS_UP);
}

async function stopSupervisor() {
  supervisor.kill();
  await closed;
}

/** The agent and the supervisor write to different streams, so these two come in either order. */
const IS_UP = [/agent: Ready/, /Starting[^]*is healthy/];

async function waitFor(...patterns) {
  const deadline = Date.now() + 150_000;
  while (!patterns.every((pattern) => pattern.test(unread))) {
    if (supervisor.exitCode !== null || Date.now() > deadline)
      throw new Error(`Expected ${patterns.join(" and ")}.`);
    await sleep(50);
  }
}

async function say(line, ...answers) {
  unread = "";
  console.log(`\nyou: ${line}`);
  supervisor.stdin.write(`${line}\n`);
  await waitFor(...answers);
}

/** The person's own shell, which is the only place where their key is used. */
function shell(...args) {
  const output = agent.must(process.execPath, [gate, ...args]);
  console.log(`\n$ fitness-gate ${args.join(" ")}\n${output}`);
  return output;
}

const SAFFRON = "What is the price of saffron?";
const asksTo = (action) => new RegExp(`asks to ${action}[^]*Allow it`);

try {
  await startSupervisor();
  await say(SAFFRON, /agent: TypeError[^]*\[source: /);
  await say("Please fix that.", asksTo("land"));
  await say("yes", asksTo("restart"));
  await say("yes", ...IS_UP);
  await say(SAFFRON, /agent: saffron has no price today[^]*\[source: /);

  await say("Sign your answers with the shop's name.", asksTo("land"));
  await say("yes", asksTo("restart"));
  await say("yes", ...IS_UP);
  await say(SAFFRON, /Rolled back/, ...IS_UP);

  await say("What happened?", asksTo("land"));
  await say("yes", asksTo("land"));
  await say("later", /agent: Done/);
  await stopSupervisor();
  await startSupervisor();
  const [id] = shell("requests", "list").split(" ");
  shell("requests", "approve", id, "--key", agent.key, "--yes");
  await say("I have approved it. Go on.", asksTo("restart"));
  await say("yes", ...IS_UP);
  await say(SAFFRON, /agent: saffron has no price today[^]*\(the shop\)/);
} finally {
  await stopSupervisor();
}
console.log(`\n$ git log --oneline main\n${agent.git("log", "--oneline", "main")}`);
