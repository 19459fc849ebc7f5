import type { PackageJson } from "../package-json.js";
import { PACKAGE_MANAGERS } from "../package-managers.js";
import { escapeRegExp } from "../text.js";
import type { ShellCommand } from "./command.js";
import { parseShell } from "./parse.js";

type Scripts = Pick<PackageJson, "scripts">;

/** `--run` is Node's own. */
const SCRIPT_RUNNERS = new Set([
  ...PACKAGE_MANAGERS.map(({ name }) => name),
  "npm-run-all",
  "run-s",
  "run-p",
  "--run",
]);

/** How concurrently abbreviates `npm run NAME`. */
const ABBREVIATION = /^(npm|pnpm|yarn|bun):(.+)/;

/** A glob after one of these selects packages, as in `pnpm --filter "*" start`. */
const SELECTS_PACKAGES = /^(--filter|-F|--include|--workspace|-w)$/;

/** The scripts that a command's words may start, with their `pre` and `post` scripts. */
export function scriptsRunBy(words: readonly string[], { scripts }: Scripts): string[] {
  return scriptNamesIn(words)
    .flatMap((name) => (name.includes("*") ? Object.keys(scripts).filter(matcherOf(name)) : name))
    .flatMap((name) => [`pre${name}`, name, `post${name}`])
    .filter((name) => Object.hasOwn(scripts, name));
}

/**
 * The words that may name a script, or several as in `run-s build:*`. Package managers differ in where a
 * script's name may stand, so every argument before `--` counts.
 */
export function scriptNamesIn(given: readonly string[]): string[] {
  const words = given.flatMap((word) => ABBREVIATION.exec(word)?.slice(1) ?? word);
  const runner = words.findIndex(
    (word, at) => SCRIPT_RUNNERS.has(word) || (word === "task" && words[at - 1] === "deno"),
  );
  const end = words.indexOf("--", runner);
  const names = runner === -1 ? [] : words.slice(runner + 1, end === -1 ? undefined : end);
  return names
    .filter((name, at) => !(name.includes("*") && SELECTS_PACKAGES.test(names[at - 1] ?? "")))
    .flatMap((name) => (name === "t" || name === "tst" ? [name, "test"] : name));
}

function matcherOf(glob: string): (name: string) => boolean {
  const pattern = new RegExp(`^${glob.split(/\*+/).map(escapeRegExp).join(".*")}$`);
  return (name) => pattern.test(name);
}

/** The commands of some lines, and of every script of the package that they may lead to. */
export function commandsThroughScripts(lines: readonly string[], { scripts }: Scripts): ShellCommand[] {
  const commands: ShellCommand[] = [];
  const pending = new Set(lines);
  for (const line of pending) {
    for (const command of parseShell(line)) {
      commands.push(command);
      // A tool such as concurrently takes whole command lines as arguments.
      const words = command.words.flatMap((word) => word.split(/\s+/));
      for (const name of scriptsRunBy(words, { scripts })) pending.add(scripts[name]!);
    }
  }
  return commands;
}
