import { createHash } from "node:crypto";
import { joinDirectory, programName, runtimeOf, scriptsRunBy, withoutWrappers } from "#core";
import type { Package } from "../../packages.js";
import { joinPath } from "../../paths.js";
import type { Project } from "../../project.js";
import { isBuildScript, isToolConfig } from "../../roles/names.js";
import { readCommandLine, type CommandPaths } from "../command-line.js";
import { entryPoints, type EntryPoint } from "../entry.js";
import { resolveMention } from "../mentions.js";
import { filesAt } from "./files.js";

const START = /^(pre|post)?(start|serve|server|prod)([:_-].*)?$/;
const INSTALL = /^(pre|post)?install$/;
const DEVELOPMENT =
  /(^|[:_-])(pre|post)?(test|tests|e2e|lint|format|check|typecheck|bench|benchmark|coverage|clean|docs|release|publish|prepare|pack|version|generate|gen|codegen|eval|build|compile|bundle|watch|smoke|upload|deploy)\w*([:_-]|$)/;

/** How the start scripts of a package start it. */
export interface Start {
  home: Package;
  /** The source files that they run. */
  programs: string[];
  /** The other words of their commands, any of which may be a package's command. */
  commands: string[];
  /** The programs that its other scripts run. */
  otherCommands: string[];
}

export interface Scripts {
  entries: EntryPoint[];
  /** What the scripts give to a bundler. */
  bundled: EntryPoint[];
  /** Files that the scripts run, read or write as tools. */
  tools: string[];
  /** Files that the scripts give to a command of any kind. */
  named: string[];
  start: Start;
  /** What `start`, a script such as `start:worker` and the policy's commands run. */
  mains: string[];
  /** A start script leads to a source file. */
  isApplication: boolean;
}

/** @param startCommands Further lines that start the program, from the policy. */
export function readScripts(project: Project, home: Package, startCommands: readonly string[]): Scripts {
  const scripts = new Map(
    Object.entries(home.json.scripts).map(([name, line]) => [name, commandsOf(project, line)]),
  );
  const given = startCommands.flatMap((line) => commandsOf(project, line));
  const starts = findStartScripts(project, home, scripts, given);
  const isProduction = (file: string): boolean => project.roleOf(file).role === "production";
  const start: Start = { home, programs: [], commands: [], otherCommands: [] };
  const found: Scripts = {
    entries: [],
    bundled: [],
    tools: [],
    named: [],
    mains: [],
    start,
    isApplication: false,
  };

  for (const [name, commands] of scripts) {
    const reason = `the script "${name}" in ${home.declaring("scripts", name)}`;
    const isDevelopment = DEVELOPMENT.test(name);
    // An install script of a published package runs on its users' machines.
    const runsInProduction = starts.has(name) || (INSTALL.test(name) && !home.json.private);
    for (const command of commands) {
      const { run, named, written } = filesOf(project, home, command);
      const programs = runsInProduction ? [...run, ...named] : isDevelopment ? [] : run.filter(isProduction);
      const served = servesDefaultExport(command) && { isServed: true as const };
      for (const entry of entryPoints(programs.filter(mayBeProgram), "program", reason))
        found.entries.push({ ...entry, ...served });
      found.tools.push(...run, ...(isDevelopment || command.action === "copy" ? [...named, ...written] : []));
      if (command.action === "bundle")
        found.bundled.push(...entryPoints(named.filter(isProduction), "hosted", reason));
      const literal = { ...command, named: command.named.filter((path) => !path.includes("*")) };
      found.named.push(...run, ...filesOf(project, home, literal).named);
      const words = withoutWrappers(command.words)
        .map(programName)
        .filter((it) => !runtimeOf(it));
      if (starts.has(name)) {
        start.programs.push(...programs.filter(mayBeProgram));
        start.commands.push(...words);
      } else start.otherCommands.push(...words.slice(0, 1));
      if (/^start(:|$)/.test(name)) found.mains.push(...run);
      found.isApplication ||= starts.has(name) && programs.length > 0;
    }
  }
  for (const command of given) {
    const { run, named } = filesOf(project, home, command);
    // What the policy starts is production, even in scripts/.
    const programs = run.filter((file) => project.roleOf(file).role !== "test" && mayBeProgram(file));
    found.mains.push(...programs);
    found.entries.push(
      ...entryPoints([...programs, ...named.filter(isProduction)], "program", "a command of the policy"),
    );
  }
  return found;
}

/** The scripts that start the program: by their name, or because one of those or a start command calls them. */
function findStartScripts(
  project: Project,
  home: Package,
  scripts: ReadonlyMap<string, readonly CommandPaths[]>,
  startCommands: readonly CommandPaths[],
): Set<string> {
  // After a `cd` into another package, `npm run` means a script of that package.
  const isInPackage = (directory: string): boolean =>
    project.packages.around(joinPath(home.folder, `${directory}/package.json`)) === home;
  const calledBy = (commands: readonly CommandPaths[]): string[] =>
    commands
      .filter(({ directories }) => directories.some(isInPackage))
      .flatMap(({ words }) => scriptsRunBy(words, home.json))
      .filter((name) => !DEVELOPMENT.test(name));
  const starts = new Set([
    ...[...scripts.keys()].filter((name) => START.test(name)),
    ...calledBy(startCommands),
  ]);
  for (const name of starts) for (const called of calledBy(scripts.get(name)!)) starts.add(called);
  return starts;
}

function filesOf(
  project: Project,
  home: Package,
  command: CommandPaths,
): Record<"run" | "named" | "written", string[]> {
  const resolve = (path: string): string[] =>
    command.directories.flatMap((directory) =>
      // Where a variable or an absolute path leads is not known, so the file is searched for.
      /^(\/|\*(\/|$))/.test(directory)
        ? resolveMention(project, { path, directories: [directory] }, home.path)
        : filesAt(project, home, joinDirectory(directory, path)),
    );
  const { run, named, written } = command;
  return { run: run.flatMap(resolve), named: named.flatMap(resolve), written: written.flatMap(resolve) };
}

/** https://bun.sh/docs/api/http#export-default-syntax and https://docs.deno.com/runtime/reference/cli/serve */
function servesDefaultExport({ words }: CommandPaths): boolean {
  const [program, subcommand] = withoutWrappers(words).map(programName);
  return program === "bun" || (program === "deno" && subcommand === "serve");
}

/** A start script may also build the program, or hand settings to what starts it. */
function mayBeProgram(file: string): boolean {
  return !isToolConfig(file) && !isBuildScript(file);
}

/** Scripts seldom change, so most runs find them all in the store and never load the shell parser. */
export function commandsOf({ store }: Project, line: string): CommandPaths[] {
  const key = `command-line:${createHash("sha256").update(line).digest("hex")}`;
  return store.get<CommandPaths[]>(key) ?? store.set(key, readCommandLine(line));
}
