// Judges patches to the memory server of modelcontextprotocol/servers, driven over standard input.
// Usage: node bench/mcp-servers.mjs CLONE
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { runGate } from "fitness-gate";

if (!process.argv[2]) throw new Error("Usage: node bench/mcp-servers.mjs CLONE");
const clone = resolve(process.argv[2]);
const cwd = mkdtempSync(join(tmpdir(), "mcp-servers-"));
const identity = [
  "-c",
  "user.name=Bench",
  "-c",
  "user.email=bench@example.com",
  "-c",
  "commit.gpgsign=false",
];
const git = (...args) => execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8" }).trim();

function commit(files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  git("add", "--", ...Object.keys(files));
  git("commit", "--quiet", "--no-verify", "-m", "Change");
  return git("rev-parse", "HEAD");
}

const calling = (name, stdout) => ({
  [`.fitness-gate/scenarios/${name}.json`]: {
    command: "memory",
    stdin: [
      {
        jsonrpc: "2.0",
        id: 1,
        method: "initialize",
        params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "a", version: "1" } },
      },
      { jsonrpc: "2.0", method: "notifications/initialized" },
      { jsonrpc: "2.0", id: 2, method: "tools/call", params: { name, arguments: {} } },
    ],
    expect: { stdout },
  },
});

const TOOL = `server.registerTool("count_entities", { description: "Count the entities" }, async () => {
  const { entities } = await knowledgeGraphManager.readGraph();
  return { content: [{ type: "text" as const, text: \`\${entities.length} entities\` }] };
});

`;

async function judge(title, base, expected) {
  const started = performance.now();
  const { verdict, findings, checks } = await runGate({ cwd, base });
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  const { summary, details } = checks.find(({ name }) => name === "reachability");
  console.log(`${title}: ${verdict} in ${seconds} s; ${summary}; dependencies ${details?.dependencies}`);
  for (const { rule, file, line, message } of findings) console.log(`  ${rule} ${file}:${line} ${message}`);
  if (verdict !== expected) process.exitCode = 1;
}

try {
  git("clone", "--quiet", clone, ".");
  console.log(`At ${git("rev-parse", "--short", "HEAD")}`);
  if (existsSync(join(clone, "node_modules")))
    symlinkSync(join(clone, "node_modules"), join(cwd, "node_modules"));
  const key = join(cwd, ".git/key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  const base = commit({
    ".fitness-gate/allowed_signers": `owner@example.com ${readFileSync(`${key}.pub`, "utf8")}`,
    ".fitness-gate/policy.json": {
      version: 1,
      install: "npm ci --ignore-scripts",
      build: "tsc -p src/memory --sourceMap",
      commands: { memory: "node src/memory/dist/index.js" },
    },
    ...calling("read_graph", "entities"),
  });
  const source = readFileSync(join(cwd, "src/memory/index.ts"), "utf8");
  commit({ "src/memory/index.ts": source.replace("async function main(", (main) => TOOL + main) });
  await judge("A tool that no scenario calls", base, "reject");
  commit(calling("count_entities", "0 entities"));
  await judge("The same tool, with a scenario", base, "approve");
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
