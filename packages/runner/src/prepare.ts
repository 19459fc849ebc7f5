import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { GateError, isRegularFile, readSnapshot, type Repository, type Snapshot } from "#core";
import { registrySettings, searchPath } from "./environment.js";
import { describeEnding, type Ending } from "./execute.js";
import { exportTree } from "./export.js";
import { readManifests, sameDependencies, workspacesOf, type Manifest } from "./manifests.js";
import { linkModules, linkWorkspaces, modulesHome } from "./modules.js";
import { toolPaths } from "./mounts.js";
import { openSandbox } from "./sandbox.js";
import type { RunnerSettings } from "./settings.js";
import { clearScratch, runAt, type Place, type Site } from "./site.js";

export interface CheckoutOptions extends RunnerSettings {
  /** The commands that will run later. Confined code may read the absolute paths that they name. */
  commands?: readonly string[];
  /** The tree before the patch. Where the patch changed the dependencies, `install` runs. */
  before?: string | undefined;
  progress?: (message: string) => void;
}

export interface BuildFailure {
  stage: "install" | "build";
  command: string;
  ending: Ending;
}

export interface Prepared {
  site: Site;
  snapshot: Snapshot;
  packages: string[];
  dependencies: "reused" | "installed" | "none";
  failure: BuildFailure | undefined;
}

/** Exports a tree to `place`, gives it its dependencies, and builds it. */
export async function prepare(
  repository: Repository,
  tree: string,
  place: Place,
  options: CheckoutOptions,
): Promise<Prepared> {
  if (process.platform === "win32") {
    throw new GateError(
      "Running a checkout needs a POSIX shell.",
      "Use WSL, or `--only kernel,patch,orphans`.",
    );
  }
  options.progress?.("checking out");
  const snapshot = await readSnapshot(repository, tree);
  const exported = exportTree(repository, tree, place.root);
  const home = modulesHome(repository);
  const pending = [
    openSandbox(repository, options.confinement),
    mustInstall(repository, home, snapshot, options),
    exported,
  ] as const;
  // All must have ended before a failure lets the caller remove the directory.
  await Promise.allSettled(pending);
  const [sandbox, installs] = await Promise.all(pending);

  const manifests = readManifests(snapshot, place.root);
  const packages = [...manifests.keys()];
  const stores = installs ? [] : reuseModules(repository, home, place.root, packages);
  if (!installs) linkWorkspaces(place.root, workspacesOf(manifests));
  const path = searchPath(repository);
  const trusted = [
    options.install ?? "",
    options.build ?? "",
    ...(options.commands ?? []),
    ...Object.values(options.env ?? {}),
  ];
  const tools = toolPaths(repository, {
    path,
    trusted,
    untrusted: scriptsOf(snapshot, manifests, place.root),
  });
  const mounts = (options.mounts ?? []).map((it) => resolve(it.replace(/^~(?=\/)/, homedir())));
  const site = {
    sandbox,
    settings: options,
    path,
    readable: [...tools, ...stores, ...mounts],
    signal: repository.signal,
  };

  clearScratch(place);
  const failure =
    (installs ? await install(site, place, options) : undefined) ?? (await build(site, place, options));
  const dependencies = installs ? "installed" : stores.length > 0 ? "reused" : "none";
  return { site, snapshot, packages, dependencies, failure };
}

function reuseModules(
  { root, bare }: Repository,
  home: string | undefined,
  to: string,
  packages: string[],
): string[] {
  // A package in a folder may have its own node_modules where the root has none.
  const own = bare ? [] : linkModules(root, to, packages);
  return home === undefined || home === root ? own : [...own, ...linkModules(home, to, packages, true)];
}

async function mustInstall(
  repository: Repository,
  home: string | undefined,
  tree: Snapshot,
  options: CheckoutOptions,
): Promise<boolean> {
  if (options.install === undefined) return false;
  if (options.reuseModules === false || home === undefined) return true;
  const before = options.before === undefined ? [] : [await readSnapshot(repository, options.before)];
  return !(await sameDependencies(home, [tree, ...before]));
}

/** The tree's npm scripts, shell scripts and compiler settings, any of which may name an installed tool. */
function scriptsOf(snapshot: Snapshot, manifests: ReadonlyMap<string, Manifest>, root: string): string[] {
  const files = [...snapshot.files].filter(
    ([path, entry]) =>
      isRegularFile(entry) && /\.sh$|(^|\/)(tsconfig[^/]*\.json|build\.[cm]?[jt]s)$/.test(path),
  );
  return [
    ...[...manifests.values()].flatMap(({ scripts }) => Object.values(scripts)),
    ...files.map(([path]) => readFileSync(join(root, path), "utf8")),
  ];
}

async function install(
  site: Site,
  place: Place,
  options: CheckoutOptions,
): Promise<BuildFailure | undefined> {
  const line = options.install!;
  options.progress?.(`installing: ${line}`);
  const { env, npmrc, files } = await registrySettings();
  writeFileSync(join(place.scratch, "home/.npmrc"), npmrc);
  const ending = await runAt(site, place, { line, env, readable: files }, true);
  return describeEnding(ending) === undefined ? undefined : { stage: "install", command: line, ending };
}

async function build(site: Site, place: Place, options: CheckoutOptions): Promise<BuildFailure | undefined> {
  const line = options.build;
  if (line === undefined) return undefined;
  options.progress?.(`building: ${line}`);
  const ending = await runAt(site, place, { line });
  return describeEnding(ending) === undefined ? undefined : { stage: "build", command: line, ending };
}
