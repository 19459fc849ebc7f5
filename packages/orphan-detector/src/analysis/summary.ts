import { createHash } from "node:crypto";
import { isComponentPath, isSourcePath, POLICY_PATH, SYMLINK, type TreeEntry } from "#core";
import {
  BrokenManifest,
  isBuildScript,
  isIgnoreFile,
  isInstalled,
  isManifest,
  marksFolder,
  toolKindOf,
  type EntryPoint,
  type Tree,
} from "#project";
import { analyse, type Analysis, type Roots } from "./analyse.js";
import { looseComponents } from "./components.js";
import { Status, statusOf } from "./orphans.js";
import type { ScriptEntry } from "./scripts.js";

/** What a later run needs of an analysis, as plain data. */
export interface Summary {
  entries: EntryPoint[];
  scriptEntries: ScriptEntry[];
  /** Each judged file, with a digit for each of its units: the unit's `Status`. */
  files: [path: string, statuses: string][];
  /** The tests that the walk did not read. Only what they import can matter. */
  tests: string[];
  /** The judged files whose facts do not tell all, since they are searched as text as well. */
  scripts: string[];
  /** The `key` of each doubt. */
  doubts: string[];
  /** The generated and vendored files that production loads, and that no source in the tree stands for. */
  generated: string[];
  /** The folders that hold a package. */
  packages: string[];
  /** The manifest of each package whose entry points are unknown. */
  unjudgedPackages: string[];
  /** The components that count as used although nothing loads them, and that import source files. */
  looseComponents: string[];
}

const NOTHING_JUDGED: Summary = {
  entries: [],
  scriptEntries: [],
  files: [],
  tests: [],
  scripts: [],
  doubts: [],
  generated: [],
  packages: [],
  unjudgedPackages: [],
  looseComponents: [],
};

const digests = new WeakMap<Tree["snapshot"], string>();

/** Two trees with one key have one analysis. */
export function analysisKey({ snapshot }: Tree, { entries, commands = [], waivers = [] }: Roots): string {
  let digest = digests.get(snapshot);
  if (digest === undefined) {
    const rows: string[] = [];
    for (const [path, entry] of snapshot.files) {
      if (isAnalysed(path, entry)) rows.push(`${path}\0${entry.mode}${entry.id}`);
      else if (marksFolder(path)) rows.push(path);
    }
    digests.set(snapshot, (digest = hash(rows.sort().join("\n"))));
  }
  return hash(JSON.stringify([digest, entries, commands, waivers]));
}

const hash = (text: string): string => createHash("sha256").update(text).digest("hex");

export function cachedSummary(tree: Tree, roots: Roots): Summary | undefined {
  return tree.store.get<Summary>(`summary:${analysisKey(tree, roots)}`);
}

/** Also stores the summary. */
export function summarise(
  tree: Tree,
  roots: Roots,
  { entries, scriptEntries, judged, exempt, doubts, program, unjudgedPackages }: Analysis,
): Summary {
  const { project, modules } = program;
  const tests = project.sources.paths.filter(
    (path) => project.roleOf(path).role === "test" && !modules.has(path) && !isBuildScript(path),
  );
  const started = new Set(entries.filter(({ kind }) => kind === "program").map(({ file }) => file));
  const wrappers = new Set(doubts.map(({ doubt }) => doubt.cause.file).filter((it) => started.has(it)));
  const isScript = (path: string): boolean =>
    wrappers.has(path) ||
    project.roleOf(path).role !== "production" ||
    project.roles.accepts(path, "is a program") ||
    isBuildScript(path);
  const scripts = judged.map(({ path }) => path).filter(isScript);
  const files = judged.map(({ path, nodes }): [string, string] => [
    path,
    nodes.map((node) => (node ? statusOf(node.tier) : Status.dead)).join(""),
  ]);
  const generated = [...exempt]
    .filter(([path, { role }]) => role === "generated" && statusOf(modules.get(path)!.tier) !== Status.dead)
    .map(([path]) => path)
    .filter((path) => !project.bundles.has(path) && !project.sources.isBuilt(path));
  return storeSummary(tree, roots, {
    entries,
    scriptEntries,
    files,
    tests,
    scripts,
    generated,
    unjudgedPackages,
    doubts: doubts.map(({ key }) => key),
    packages: [...new Set(project.packages.all.map(({ path }) => project.packages.around(path).folder))],
    looseComponents: looseComponents(program, entries),
  });
}

export function storeSummary(tree: Tree, roots: Roots, summary: Summary): Summary {
  return tree.store.set(`summary:${analysisKey(tree, roots)}`, summary);
}

/** Whether the analysis may read a file. */
export function isAnalysed(path: string, entry: TreeEntry): boolean {
  if (bearsOnWalk(path, entry)) return true;
  return (toolKindOf(path) !== undefined || isIgnoreFile(path)) && !isInstalled(path);
}

/** Whether a file can make code live, rather than only raise a doubt. One without an extension may be a `bin`. */
export function bearsOnWalk(path: string, { mode }: TreeEntry): boolean {
  const isRead =
    isSourcePath(path) || isComponentPath(path) || isManifest(path) || /(^|\/)[^./]+$/.test(path);
  // The policy names the evaluation, which is no entry point.
  return (isRead || mode === SYMLINK || path === POLICY_PATH) && !isInstalled(path);
}

export async function baselineSummary(tree: Tree, roots: Roots): Promise<Summary> {
  try {
    return cachedSummary(tree, roots) ?? summarise(tree, roots, await analyse(tree, roots, true));
  } catch (error) {
    // The patch may be the one that fixes it.
    if (error instanceof BrokenManifest) return NOTHING_JUDGED;
    throw error;
  }
}
