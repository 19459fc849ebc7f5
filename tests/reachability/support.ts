import { symlinkSync } from "node:fs";
import { join } from "node:path";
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
