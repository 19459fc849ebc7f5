import { commandsThroughScripts, isSourcePath, pathsNamedBy, unique } from "#core";
import { isUnder, joinPath } from "#project";
import { kernelMatcher } from "#signed-kernel-guard";
import { huskyDirectoryOf } from "../hooks/husky.js";
import { gateSection, localGatePath } from "./gate-dependency.js";
import { ALWAYS_PROPOSED, PROPOSED_IF_PRESENT, TEST_RUNNERS, VITE_CONFIG } from "./kernel-patterns.js";
import { patternOfPrompt } from "./prompts.js";
import type { ProjectFacts, ProposedCommands } from "./proposal.js";
import { builtPackages } from "./propose-commands.js";

/** An edit of any file that the kernel imports needs a person. Past this many, that is too much ordinary work. */
const MAX_PROMPT_IMPORTS = 10;

export interface ProposedKernel {
  patterns: string[];
  /** Patterns that are left out because they match a symbolic link, which the kernel may not hold. */
  withSymlinks: string[];
  /** Prompts that are left out because they import too many files. */
  entangledPrompts: string[];
}

/** The files that steer the agent or the gate: prompts, settings, hooks, CI, and the scripts that the gate runs. */
export function proposeKernel(project: ProjectFacts, commands: ProposedCommands): ProposedKernel {
  const { files, symlinks, prompts } = project;
  const present = [
    ...PROPOSED_IF_PRESENT.filter((pattern) => matchesOf([pattern], files).length > 0),
    ...huskyPatterns(project),
    ...testRunnerPatterns(project),
  ];
  const covered = kernelMatcher(present);
  const singleFiles = [
    ...[...prompts.keys()].filter((path) => !covered.covers(path)).map(patternOfPrompt),
    ...files.filter((path) => path === localGatePath(project)),
    ...toolScripts(project, commands),
  ].filter((path) => !covered.covers(path));
  const candidates = [...present, ...singleFiles, ...ALWAYS_PROPOSED];
  const withSymlinks = candidates.filter((pattern) => matchesOf([pattern], symlinks).length > 0);
  const patterns = unique([
    ...candidates.filter((pattern) => !withSymlinks.includes(pattern)),
    // The other files that such a pattern matches are still protected, one by one.
    ...matchesOf(withSymlinks, files),
    ...manifestValues(project),
    ...(project.denoTasks?.length ? files.filter((it) => /^deno\.jsonc?$/.test(it)).map(tasksPattern) : []),
  ]);
  const entangledPrompts = patterns.filter((path) => (prompts.get(path) ?? 0) > MAX_PROMPT_IMPORTS);
  return {
    patterns: patterns.filter((it) => !entangledPrompts.includes(it)),
    withSymlinks,
    entangledPrompts,
  };
}

/** Only a value of plain JSON can be protected alone. */
function tasksPattern(config: string): string {
  return config.endsWith(".json") ? `${config}#/tasks` : config;
}

function huskyPatterns({ packageJson }: ProjectFacts): string[] {
  const directory = packageJson && huskyDirectoryOf(packageJson);
  return directory && directory !== ".husky" ? [`${joinPath("", directory)}/**`] : [];
}

function testRunnerPatterns(project: ProjectFacts): string[] {
  const exists = (pattern: string): boolean => matchesOf([pattern], project.files).length > 0;
  const runners = TEST_RUNNERS.filter(({ names, pattern }) => dependsOn(project, names) || exists(pattern));
  const readsVite = dependsOn(project, ["vitest"]) && exists(VITE_CONFIG) && !exists("vitest.config.*");
  return [...runners.map(({ pattern }) => pattern), ...(readsVite ? [VITE_CONFIG] : [])];
}

/** The values in package.json that say what the gate runs, and which gate that is. */
function manifestValues(project: ProjectFacts): string[] {
  const { packageJson, folder } = project;
  if (!packageJson) return [];
  const value = (at: string, pointer: string): string => `${joinPath(at, "package.json")}#/${pointer}`;
  const keys = [
    "scripts",
    ...TEST_RUNNERS.flatMap(({ names, key }) =>
      key && (key in packageJson.fields || dependsOn(project, names)) ? key : [],
    ),
    ...("simple-git-hooks" in packageJson.fields ? ["simple-git-hooks"] : []),
    `${gateSection(packageJson)}/fitness-gate`,
  ];
  return [
    ...keys.map((key) => value(folder, key)),
    ...builtPackages(project).map((it) => value(it.folder, "scripts")),
  ];
}

function dependsOn({ packageJson, workspaces }: ProjectFacts, names: readonly string[]): boolean {
  return [packageJson, ...workspaces.map((it) => it.packageJson)].some(
    (it) => it && names.some((name) => name in it.dependencies || name in it.devDependencies),
  );
}

/** The paths that the patterns match, without the gate's own files, which every kernel holds. */
function matchesOf(patterns: readonly string[], paths: readonly string[]): string[] {
  const [matcher, builtIn] = [kernelMatcher(patterns), kernelMatcher([])];
  return paths.filter((path) => matcher.covers(path) && !builtIn.covers(path));
}

/** The scripts that the policy's commands run, also through package scripts. Editing one changes what the gate runs. */
function toolScripts(
  project: ProjectFacts,
  { install, build, test, commands = {} }: ProposedCommands,
): string[] {
  const { files, folder, packageJson = { scripts: {} }, entries, roleOf } = project;
  // Every package manager runs these two scripts, with their `pre` and `post`, when it installs.
  const lifecycle = install ? ["npm run install", "npm run prepare"] : [];
  const lines = [install, build, test, ...Object.values(commands), ...lifecycle].filter(
    (it) => typeof it === "string",
  );
  // A line starts at the repository's root, and a script in its package's folder.
  const named = unique(
    commandsThroughScripts(lines, packageJson)
      .flatMap(pathsNamedBy)
      .flatMap((path) => [path, joinPath(folder, path)]),
  );
  // The product's own source and its tests are what an agent is there to edit.
  const isTool = (path: string): boolean =>
    isSourcePath(path)
      ? !isUnder(joinPath(folder, "src"), path) && roleOf(path).role !== "test"
      : /\.(sh|bash|py)$|^[^.]+$/.test(path);
  return named.filter((path) => files.includes(path) && isTool(path) && !entries.includes(path));
}
