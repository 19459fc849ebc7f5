import type { EntryPoint } from "#project";
import { Tier } from "../program/module.js";
import type { Program } from "../program/program.js";
import type { Walk } from "../walk/walk.js";

/**
 * Walks the development scripts that a start script runs, after the other entry points. Gives the chores
 * among them: those that make no more production code live, such as a check of the Node version in `prestart`.
 */
export async function walkScripts(
  walk: Walk,
  program: Program,
  scripts: readonly EntryPoint[],
): Promise<string[]> {
  if (scripts.length === 0) return [];
  const chores: string[] = [];
  let live = countLiveProduction(program);
  for (const { file } of scripts) {
    await walk.from([{ node: program.modules.get(file)!.node(0), open: false }], Tier.live);
    const before = live;
    live = countLiveProduction(program);
    if (live === before) chores.push(file);
  }
  return chores;
}

function countLiveProduction({ modules, project }: Program): number {
  let count = 0;
  for (const { path, nodes } of modules.values()) {
    if (project.roleOf(path).role !== "production") continue;
    for (const node of nodes) if (node?.tier === Tier.live) count++;
  }
  return count;
}
