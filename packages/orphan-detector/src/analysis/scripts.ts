import { isToolFolder, topFolderOf, type EntryPoint } from "#project";
import { Tier } from "../program/module.js";
import type { Program } from "../program/program.js";
import type { Walk } from "../walk/walk.js";

/** A development script that is an entry point, and what only scripts make live, from this one on. */
export interface ScriptEntry {
  file: string;
  /** The production code, as `FILE#SYMBOL`. A check of the Node version in `prestart` keeps none. */
  keeps: string[];
  /** The other files, such as the script's own helpers. */
  loads: string[];
}

/** Walks the development scripts that are entry points. The other entry points must have been walked. */
export async function walkScripts(
  walk: Walk,
  { project, modules }: Program,
  scripts: readonly EntryPoint[],
): Promise<ScriptEntry[]> {
  if (scripts.length === 0) return [];
  const loaded = new Set(
    [...modules.values()].filter(({ tier }) => tier === Tier.live).map(({ path }) => path),
  );
  const loadedFolders = new Set([...loaded].map((path) => topFolderOf(project, path)));
  const isProduction = (path: string): boolean => {
    if (loaded.has(path)) return true;
    const folder = topFolderOf(project, path);
    return project.roleOf(path).role === "production" && (loadedFolders.has(folder) || !isToolFolder(folder));
  };
  const entries: ScriptEntry[] = [];
  for (const { file } of scripts) {
    const reached = await walk.from([{ node: modules.get(file)!.node(0), open: false }], Tier.live);
    const [keeps, loads] = [new Set<string>(), new Set<string>()];
    for (const { module, unit } of reached) {
      if (isProduction(module.path)) keeps.add(`${module.path}#${unit.symbol}`);
      else loads.add(module.path);
    }
    entries.push({ file, keeps: [...keeps], loads: [...loads] });
  }
  return entries;
}
