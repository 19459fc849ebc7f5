// Replays a repository's last commits through the orphan detector, and prints what would have blocked.
// Usage: node bench/replay-orphans.mjs CLONE [COUNT]
import { blocks, GateError, openRepository } from "#core";
import { findOrphans } from "fitness-gate/orphan-detector";

const [cwd, count = "100"] = process.argv.slice(2);
if (!cwd) throw new Error("Usage: node bench/replay-orphans.mjs CLONE [COUNT]");

const repository = await openRepository(cwd);
const listing = [
  "rev-list",
  "--first-parent",
  "--min-parents=1",
  "--reverse",
  `--max-count=${count}`,
  "HEAD",
];
const commits = (await repository.text(listing)).split("\n");
let blocked = 0;
let unjudged = 0;
for (const head of commits) {
  let findings;
  try {
    findings = (await findOrphans({ cwd, base: `${head}^`, head })).findings.filter(blocks);
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    unjudged++;
    console.log(`${head} cannot be judged: ${error.message}`);
    continue;
  }
  if (findings.length === 0) continue;
  blocked++;
  console.log(await repository.text(["log", "-1", "--format=%h %s", head]));
  for (const { rule, file, symbol, message, evidence } of findings) {
    if (!evidence.deadRoot) console.log(`  ${rule} ${file}${symbol ? `#${symbol}` : ""}: ${message}`);
  }
}
console.log(
  `${blocked} of ${commits.length} commits would have been blocked, and ${unjudged} cannot be judged.`,
);
