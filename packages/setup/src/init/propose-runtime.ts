import { posix } from "node:path";
import {
  commandsThroughScripts,
  isTypeScriptPath,
  parseShell,
  programName,
  shellWord,
  withoutSourceExtension,
  withoutWrappers,
  type PackageJson,
} from "#core";
import { joinPath } from "#project";
import type { ProjectFacts, ProposedCommands } from "./proposal.js";

/** The words that start a program of a package: by its `#!` line, else by that of its source, else by the scripts. */
export function runtimeFor(path: string, project: ProjectFacts, packageJson: PackageJson): string {
  const { shebangs } = project;
  const shebang = shebangs.get(path) ?? shebangs.get(likeliestSource(path, [...shebangs.keys()]) ?? "");
  if (shebang === undefined) return runtimeOfPackage(path, project, packageJson);
  const [program = "", ...options] = withoutWrappers(parseShell(shebang)[0]?.words ?? []);
  const name = programName(program);
  return name === "bun" || name === "deno" ? [name, ...options.map(shellWord)].join(" ") : "node";
}

/** Where nothing else tells, a package that is installed by Bun and ships TypeScript is made for Bun. */
export function runtimeOfPackage(
  path: string,
  { files, folder }: ProjectFacts,
  packageJson: PackageJson,
): string {
  const hasBunLock = ["bun.lock", "bun.lockb"].some((it) => files.includes(joinPath(folder, it)));
  return runtimeInScripts(packageJson) ?? (hasBunLock && isTypeScriptPath(path) ? "bun" : "node");
}

/** Bun as a package manager or a bundler says nothing, so it must run the start script's file, or be the build's target. */
function runtimeInScripts(packageJson: PackageJson): string | undefined {
  const commandsOf = (script: string): string[][] =>
    commandsThroughScripts([`npm run ${script}`], packageJson).map(({ words }) => withoutWrappers(words));
  for (const [program, ...args] of commandsOf("start")) {
    const file = args.findIndex((it) => withoutSourceExtension(it) !== it && !it.startsWith("-"));
    if (program === "bun" && file !== -1 && args[0] !== "build") return "bun";
    if (program === "deno" && file !== -1) return [program, ...args.slice(0, file).map(shellWord)].join(" ");
  }
  return commandsOf("build").some((words) => /^bun build .*--target[= ]bun\b/.test(words.join(" ")))
    ? "bun"
    : undefined;
}

/** src/cli/index.ts for dist/cli/index.js: of the files with its name, the one that shares the longest ending. */
function likeliestSource(built: string, sources: readonly string[]): string | undefined {
  const partsOf = (path: string): string[] => withoutSourceExtension(path).split(posix.sep).reverse();
  const wanted = partsOf(built);
  const shared = (path: string): number => [...partsOf(path), ""].findIndex((it, at) => it !== wanted[at]);
  return sources.filter((it) => shared(it) > 0).sort((a, b) => shared(b) - shared(a))[0];
}

/** For a project whose scripts are the tasks of a deno.json. */
export function denoCommands({ denoTasks, files }: ProjectFacts): ProposedCommands {
  if (!denoTasks) return {};
  const task = (name: string): string | undefined =>
    denoTasks.includes(name) ? `deno task --quiet ${name}` : undefined;
  const cli = task("start");
  return {
    install: files.includes("deno.lock") ? "deno install --frozen" : undefined,
    build: task("build"),
    commands: cli === undefined ? undefined : { cli },
    test: task("test"),
  };
}
