import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import {
  GateError,
  isRegularFile,
  readSnapshot,
  readTreeFile,
  removeTree,
  SOURCE_EXTENSION_PATTERN,
  type PackageJson,
  type Repository,
  type Snapshot,
} from "#core";
import { clearScratch, runCommand, type RunDirectories, type RunContext } from "./context.js";
import { planDependencies, reuseModules } from "./dependencies.js";
import { registrySettings, searchPath } from "./environment.js";
import type { Command } from "./execute.js";
import { exportTree, type ExportedTree } from "./export.js";
import { assertEnvironment, assertRegistryAnswered } from "./faults.js";
import { readManifest, readManifests, workspacesOf } from "./manifests.js";
import { linkWorkspaces } from "./modules.js";
import { toolPaths } from "./mounts.js";
import { packageManagerAccess, seedYarnCache } from "./package-managers.js";
import { describeRunFailure, type RunResult } from "./result.js";
import { openSandbox } from "./sandbox.js";
import type { RunnerSettings } from "./settings.js";
import { versionManagerAccess, type ToolAccess } from "./version-managers.js";

export interface CheckoutOptions extends RunnerSettings {
  /** The commands that will run later. Confined code may read the absolute paths that they name. */
  commands?: readonly string[];
  /** The tree before the patch. Where the patch changed the dependencies, `install` runs. */
  before?: string | undefined;
  progress?: (message: string) => void;
  /** Changes the files at `root`, after the install and before the build. */
  edit?: (root: string) => Promise<void>;
}

export interface BuildFailure {
  stage: "install" | "build";
  command: string;
  ending: RunResult;
}

export interface PreparedCheckout extends ExportedTree {
  context: RunContext;
  snapshot: Snapshot;
  packages: string[];
  dependencies: "reused" | "installed" | "none";
  failure: BuildFailure | undefined;
  /** Call it for a command that failed. It throws if this machine is why: it lacks a tool, content or space. */
  assertEnvironment: (line: string, ending: RunResult) => Promise<void>;
}

const BUILD_FILE = new RegExp(String.raw`\.sh$|(^|/)(tsconfig[^/]*\.json|build${SOURCE_EXTENSION_PATTERN})$`);

const COMMITTED_PROGRAM = /(^|\/)node_modules(\/\.bin(\/|$)|$)/;
const REUSED_PROGRAM = /(^|\/)node_modules\/\.bin\/[^/]+$/;

/** Exports a tree to `directories.root`, gives it its dependencies, and builds it. */
export async function prepare(
  repository: Repository,
  tree: string,
  directories: Required<RunDirectories>,
  options: CheckoutOptions,
): Promise<PreparedCheckout> {
  if (process.platform === "win32") {
    throw new GateError(
      "Running a checkout needs a POSIX shell.",
      "Use WSL, or `--only kernel,patch,orphans`.",
    );
  }
  options.progress?.("checking out");
  const snapshot = await readSnapshot(repository, tree);
  const { root, downloads } = directories;
  const pending = [
    openSandbox(repository, options.confinement),
    planDependencies(repository, snapshot, options),
    exportTree(repository, tree, root),
  ] as const;
  // Wait for all three even if one fails, since the caller then removes the directory that they write to.
  await Promise.allSettled(pending);
  const [sandbox, { install, pnpFile }, exported] = await Promise.all(pending);

  removeCommitted(COMMITTED_PROGRAM, snapshot, root);
  const manifests = readManifests(snapshot, root);
  const packages = [...manifests.keys(), ...exported.submodules];
  const stores = install ? [] : reuseModules(repository, root, packages);
  // The working tree holds the committed programs too, so reusing its packages has linked them again.
  removeCommitted(REUSED_PROGRAM, snapshot, root);
  if (!install) linkWorkspaces(root, workspacesOf(manifests));
  if (install && pnpFile) seedYarnCache(pnpFile, downloads);
  const tools = toolAccess(repository, options, scriptsOf(snapshot, manifests, root), downloads);
  const context = {
    ...tools,
    readable: [...tools.readable, ...stores],
    sandbox,
    settings: options,
    missing: exported.missing,
    signal: repository.signal,
  };

  const assertMachine: PreparedCheckout["assertEnvironment"] = async (line, ending) => {
    const before = readManifest(await readTreeFile(repository, options.before ?? tree, "package.json"));
    const run = (probe: string): Promise<RunResult> => runCommand(context, directories, { line: probe });
    await assertEnvironment(line, ending, { before, after: manifests.get(".")! }, run);
  };
  const runStage = async (
    stage: BuildFailure["stage"],
    command: Command,
    network = false,
  ): Promise<BuildFailure | undefined> => {
    const { line } = command;
    options.progress?.(`${stage}ing: ${line}`);
    const ending = await runCommand(context, directories, command, network);
    if (describeRunFailure(ending) === undefined) return undefined;
    if (stage === "install") assertRegistryAnswered(line, ending, network);
    await assertMachine(line, ending);
    return { stage, command: line, ending };
  };

  clearScratch(context, directories);
  let failure: BuildFailure | undefined;
  if (install)
    failure = await runStage("install", await withRegistry(install.line, directories), install.network);
  if (!failure) await options.edit?.(root);
  if (!failure && options.build !== undefined) failure = await runStage("build", { line: options.build });
  const dependencies = install ? "installed" : stores.length > 0 ? "reused" : "none";
  return {
    ...exported,
    context,
    snapshot,
    packages,
    dependencies,
    failure,
    assertEnvironment: assertMachine,
  };
}

/** All that the machine's tools need in order to start. `scripts` come from the judged tree. */
function toolAccess(
  repository: Repository,
  options: CheckoutOptions,
  scripts: string[],
  downloads: string,
): ToolAccess & Pick<RunContext, "path"> {
  const path = searchPath(repository);
  const trusted = [
    options.install ?? "",
    options.build ?? "",
    ...(options.commands ?? []),
    ...Object.values(options.env ?? {}),
  ];
  const tools = toolPaths(repository, { path, trusted, untrusted: scripts });
  const mounts = (options.mounts ?? []).map((it) => resolve(it.replace(/^~(?=\/)/, homedir())));
  const [shims, managers] = [versionManagerAccess(path), packageManagerAccess(downloads)];
  return {
    path,
    readable: [...tools, ...mounts, ...shims.readable, ...managers.readable, downloads],
    env: { ...shims.env, ...managers.env },
    home: shims.home,
  };
}

/** These come first on PATH, so a patch could commit its own `vitest`, or its own `node`. */
function removeCommitted(pattern: RegExp, { files }: Snapshot, root: string): void {
  // The path of a committed file holds no link before its last part, so nothing outside the tree is removed.
  for (const path of files.keys()) if (pattern.test(path)) removeTree(join(root, path));
}

/** The tree's npm scripts, shell scripts and compiler settings, any of which may name an installed tool. */
function scriptsOf(snapshot: Snapshot, manifests: ReadonlyMap<string, PackageJson>, root: string): string[] {
  const files = [...snapshot.files].filter(([path, entry]) => isRegularFile(entry) && BUILD_FILE.test(path));
  return [
    ...[...manifests.values()].flatMap(({ scripts }) => Object.values(scripts)),
    // A name that is not UTF-8 cannot be opened once it is decoded.
    ...files
      .map(([path]) => join(root, path))
      .flatMap((it) => (existsSync(it) ? readFileSync(it, "utf8") : [])),
  ];
}

/** Gives an install the user's registry and proxy settings. */
async function withRegistry(line: string, { scratch }: RunDirectories): Promise<Command> {
  const { env, npmrc, yarnrc, files } = await registrySettings();
  writeFileSync(join(scratch, "home/.npmrc"), npmrc);
  if (yarnrc) writeFileSync(join(scratch, "home/.yarnrc.yml"), yarnrc);
  return { line, env, readable: files };
}
