import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureReach } from "fitness-gate/reachability";
import { governedRepo, makeKey, ROOT } from "../support/index.js";

let key;

export const scenario = (name, fields) => ({
  [`.fitness-gate/scenarios/${name}.json`]: { command: "cli", ...fields },
});

/** A governed project. With `tools`, its node_modules is a link to this repository's. */
export function project(files, policy = {}, { tools = false } = {}) {
  const all = {
    "package.json": { name: "app", type: "module" },
    ".gitignore": "node_modules\ndist\n",
    ...files,
  };
  const repo = governedRepo(all, { commands: { cli: "node src/cli.js" }, ...policy }, (key ??= makeKey()));
  if (tools) symlinkSync(join(ROOT, "node_modules"), join(repo.dir, "node_modules"));
  return repo;
}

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
