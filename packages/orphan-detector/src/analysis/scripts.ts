import { isToolFolder, topFolderOf, type EntryPoint } from "#project";
import { Tier } from "../program/module.js";
import type { Program } from "../program/program.js";
import type { Walk } from "../walk/walk.js";

/**
 * Walks the development scripts that are entry points, after the others. Gives the chores among them: those
 * that make no more production code live, such as a check of the Node version in `prestart`.
 */
export async function walkScripts(
  walk: Walk,
  program: Program,
  scripts: readonly EntryPoint[],
): Promise<string[]> {
  if (scripts.length === 0) return [];
  const { project, modules } = program;
  const loaded = [...modules.values()].filter(({ tier }) => tier === Tier.live);
  const loadedFolders = new Set(loaded.map(({ path }) => topFolderOf(project, path)));
  const isProduction = (path: string): boolean => {
    const folder = topFolderOf(project, path);
    return project.roleOf(path).role === "production" && (loadedFolders.has(folder) || !isToolFolder(folder));
  };
  const chores: string[] = [];
  let live = countLive(program, isProduction);
  for (const { file } of scripts) {
    await walk.from([{ node: modules.get(file)!.node(0), open: false }], Tier.live);
    const before = live;
    live = countLive(program, isProduction);
    if (live === before) chores.push(file);
  }
  return chores;
}

function countLive({ modules }: Program, counts: (path: string) => boolean): number {
  let count = 0;
  for (const { path, nodes } of modules.values()) {
    if (!counts(path)) continue;
    for (const node of nodes) if (node?.tier === Tier.live) count++;
  }
  return count;
}
