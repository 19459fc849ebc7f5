// Plays two customers and the owner of a shop, in a temporary repository.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { enableSkill, listSkills } from "fitness-gate/evolution";
import { z } from "zod";
import { createAgent } from "./agent.mjs";
import { llm } from "./model.mjs";

const GATE = fileURLToPath(new URL("../../packages/cli/dist/bin.js", import.meta.url));
const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trimEnd();
const gate = (...args) => run(process.execPath, GATE, ...args);

/** Enters a copy of the shop, and gives the owner's key. */
function openShop() {
  // The user's own git settings would change the story.
  Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" });
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "fitness-gate-ai-")));
  process.on("exit", () => rmSync(parent, { recursive: true, force: true, maxRetries: 5 }));
  const key = join(parent, "owner");
  cpSync(new URL("shop", import.meta.url), join(parent, "shop"), { recursive: true });
  process.chdir(join(parent, "shop"));
  run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key);
  writeFileSync(".fitness-gate/allowed_signers", `owner@example.com ${readFileSync(`${key}.pub`, "utf8")}`);
  run("git", "init", "--quiet", "--initial-branch=main");
  run("git", "config", "user.name", "Owner");
  run("git", "config", "user.email", "owner@example.com");
  run("git", "add", "--all");
  run("git", "-c", "gpg.format=ssh", "-c", `user.signingkey=${key}`, "commit", "-S", "-m", "Open the shop");
  return key;
}

/** Starts the agent on the code that has landed. In production, `fitness-gate supervise` does this. */
async function start() {
  const { CATALOGUE, priceOf } = await import(
    `${pathToFileURL("src/prices.js").href}?${run("git", "rev-parse", "main")}`
  );
  const inputSchema = z.object({ item: z.string() });
  const ownTools = {
    stock: { inputSchema, execute: () => Object.keys(CATALOGUE) },
    price: { inputSchema, execute: ({ item }) => priceOf(item), source: "catalogue, live" },
  };
  const confirm = ({ action, reason }) => {
    console.log(`  the owner agrees to ${action}: ${reason}`);
    return true;
  };
  return createAgent({ llm, instructions: "You run a shop.", ownTools, confirm });
}

const key = openShop();
let agent = await start();

/** The owner has no `user`, so the self-repair tools show them every call. */
async function ask(user, input) {
  console.log(`${user ?? "owner"}: ${input}`);
  const { text, outcome } = await agent.answer(input, user);
  console.log(`agent (${outcome}): ${text.replace(/\n+/g, " ")}`);
}

console.log("# Sources");
await ask("ann", "How much is bread?");
await ask("ann", "How much is coffee?");
await ask("ann", "How many customers do you have?");

console.log("\n# Preferences, and the offer of a skill");
await ask("ann", "From now on, be brief.");
await ask("bob", "How much is tea?");
await ask("bob", "How much is butter?");
await ask("ann", "How much is butter?");

console.log("\n# The skill, once it is signed");
const [draft] = await listSkills();
const { state, note } = await enableSkill({ name: draft.name, key });
console.log(`${draft.name} was ${draft.state}, and is ${state}: ${note}`);
await ask("bob", "How much is tea?");

console.log("\n# Self-repair");
await ask("bob", "How much is saffron?");
await ask(undefined, "Please fix that.");
agent = await start();
await ask("bob", "How much is saffron?");

console.log("\n# Study and reflection");
await ask("ann", "What have you learned?");
const { studied, reflection } = await agent.whenIdle();
console.log(`A note on ${studied.note.topic}: ${studied.note.paragraphs[0]}`);
console.log(`A ${reflection.depth} reflection chose the next topic: ${reflection.study.next.topic}`);
await ask("ann", "What have you learned?");

console.log("\n# From `fitness-gate reflect`");
for (const section of gate("reflect", "--quick").split("\n\n"))
  if (/^(Sources of replies|Enabled skills)/.test(section)) console.log(section);
