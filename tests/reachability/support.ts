import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { runGate } from "fitness-gate";
import { measureReach } from "fitness-gate/reachability";
import { governedRepo, makeKey, ROOT } from "../support/index.js";

let key;

export const scenario = (name, fields) => ({
  [`.fitness-gate/scenarios/${name}.json`]: { command: "cli", ...fields },
});

const COMPILERS = "esbuild tsx typescript ts-node @types/node @ts-morph/common".split(" ");
const MODEL_CLIENTS = "openai @anthropic-ai/sdk @google/genai ai @ai-sdk/openai".split(" ");
const PROGRAMS = "esbuild tsx tsc ts-node".split(" ");

/** A checkout links each package, so a few of them cost far less than all. */
function linkTools(modules) {
  const own = join(ROOT, "node_modules");
  for (const name of [...COMPILERS, ...MODEL_CLIENTS, ...PROGRAMS.map((it) => `.bin/${it}`)]) {
    const target = join(own, name);
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(name.startsWith(".") ? readlinkSync(target) : target, join(modules, name));
  }
}

/** A governed project. With `tools`, it has this repository's compilers and model clients. */
export function project(files, policy = {}, { tools = false } = {}) {
  const all = {
    "package.json": { name: "app", type: "module" },
    ".gitignore": "node_modules\ndist\n",
    ...files,
  };
  const repo = governedRepo(all, { commands: { cli: "node src/cli.js" }, ...policy }, (key ??= makeKey()));
  if (tools) linkTools(join(repo.dir, "node_modules"));
  return repo;
}

/** Runs some checks through the library, which costs far less than starting the command. */
export const judge = (repo, only = ["reachability"]) => runGate({ cwd: repo.dir, only });

/** The results of a project's scenarios, by name, and the symbols that ran. */
export async function measure(repo, options = {}) {
  const table = await measureReach({ cwd: repo.dir, commands: { cli: "node src/cli.js" }, ...options });
  return {
    ...table,
    results: Object.fromEntries(table.scenarios.map((it) => [it.name, it])),
    ran: table.functions.filter((it) => it.ran).map((it) => it.symbol),
  };
}

/** Where bubblewrap cannot make namespaces, the tests of its own effects are skipped. */
export const hasBubblewrap =
  spawnSync("bwrap", "--unshare-all --ro-bind / / --proc /proc --dev /dev true".split(" ")).status === 0;

export const CONFINEMENTS = hasBubblewrap ? ["required", "off"] : ["off"];

/** The command lines of live processes that contain this text. */
export const processesWith = (text) =>
  readdirSync("/proc").flatMap((pid) => {
    try {
      const line = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      return line.includes(text) ? [line] : [];
    } catch {
      return [];
    }
  });

export const leftovers = () => readdirSync(tmpdir()).filter((name) => name.startsWith("fitness-gate"));
