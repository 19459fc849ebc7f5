import { shebangRuntime } from "#core";
import { derive, HANDWRITTEN, type Derivation } from "../cache/derive.js";
import type { Package } from "../packages.js";
import type { Project } from "../project.js";
import { readBuildScripts } from "./build-scripts.js";
import { readConfigs, type Configs } from "./configs.js";
import { evidentEntries } from "./defaults.js";
import type { EntryPoint, MissingEntry, UnknownGlob } from "./entry.js";
import { frameworkEntries } from "./frameworks.js";
import { readManifests } from "./manifests.js";
import { readBins, type Bins } from "./package-json/bin.js";
import { exportEntries } from "./package-json/exports.js";
import { readHostKeys } from "./package-json/host-keys.js";
import { readScripts, type Scripts, type Start } from "./package-json/scripts.js";

export interface Entries {
  entries: EntryPoint[];
  /** Entry points only if they look like programs, which their facts must tell. */
  suggested: EntryPoint[];
  /** For each package that declares no entry point, the files that their names suggest, best first. */
  evident: EntryPoint[][];
  missing: MissingEntry[];
  /** Files that development tools name. */
  tools: Set<string>;
  /** Files that a script of the package.json `by` gives to a command. */
  namedByScripts: { file: string; by: string }[];
  globs: UnknownGlob[];
  starts: Start[];
  /** The files behind a `bin`, a `start` script or a command of the policy. */
  mains: Set<string>;
  /** Some package has a `bin` or a start script. */
  isApplication: boolean;
}

const RUNS_JAVASCRIPT: Derivation<boolean> = {
  name: "shebang",
  upTo: HANDWRITTEN,
  make: (files) => files.map(({ text }) => shebangRuntime(text) !== undefined),
};

/** @param commands Further lines that start the program, run from the root. */
export async function inferEntries(project: Project, commands: readonly string[] = []): Promise<Entries> {
  const configs = await readConfigs(project);
  const packages = project.packages.all
    .filter(({ path }) => project.roleOf(path).role === "production")
    .map((home) => readPackage(project, home, configs, home.folder === "" ? commands : []));
  const [manifests, built] = await Promise.all([readManifests(project), readBuildScripts(project, configs)]);
  const declared = [...packages.flatMap((it) => it.entries), ...manifests.entries];
  // A bundler's list does not tell a program from a library, so it counts only for files that nothing else names.
  const declaredFiles = new Set(declared.map(({ file }) => file));
  const bundled = [...packages.flatMap((it) => it.bundled), ...built];
  const entries = distinct([...declared, ...bundled.filter(({ file }) => !declaredFiles.has(file))]);
  // A `bin` without an extension may be a shell script.
  const extensionless = [...declaredFiles].filter((file) => !/\.\w+$/.test(file));
  const runsJavaScript = await derive(project, extensionless, RUNS_JAVASCRIPT);
  // A bundler's output need not be named like its source, so a `bin` may be among it.
  const mayBeBundled = built.length > 0 || bundled.some(({ file }) => !declaredFiles.has(file));
  return {
    entries: entries.filter(({ file }) => runsJavaScript.get(file) !== false),
    suggested: manifests.suggested,
    evident: evidentEntries(project, packages, entries),
    missing: mayBeBundled ? [] : packages.flatMap((it) => it.missing),
    tools: new Set([...packages.flatMap((it) => it.tools), ...manifests.tools]),
    namedByScripts: packages.flatMap(({ named, start }) =>
      named.map((file) => ({ file, by: start.home.path })),
    ),
    globs: [...packages.flatMap((it) => it.globs), ...manifests.globs],
    starts: packages.map(({ start }) => start),
    mains: new Set(packages.flatMap((it) => it.mains)),
    isApplication: packages.some((it) => it.isApplication),
  };
}

function readPackage(
  project: Project,
  home: Package,
  configs: Configs,
  commands: readonly string[],
): Bins & Scripts & { globs: UnknownGlob[] } {
  const bins = readBins(project, home);
  const scripts = readScripts(project, home, commands);
  const hostKeys = readHostKeys(project, home);
  const entries = [
    ...bins.entries,
    ...scripts.entries,
    ...frameworkEntries(project, home, configs),
    ...hostKeys.entries,
  ];
  return {
    ...bins,
    ...scripts,
    mains: [...bins.entries.map(({ file }) => file), ...scripts.mains],
    globs: hostKeys.globs,
    entries: [...entries, ...exportEntries(project, home, entries.length > 0)],
    isApplication: bins.isApplication || scripts.isApplication,
  };
}

/** A file is listed once for each kind, with the first reason that was found. */
function distinct(entries: readonly EntryPoint[]): EntryPoint[] {
  const byKey = new Map<string, EntryPoint>();
  for (const entry of entries) {
    const key = `${entry.kind} ${entry.file}`;
    byKey.set(key, { ...entry, ...byKey.get(key) });
  }
  return [...byKey.values()];
}
