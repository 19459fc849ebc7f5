import { GateError } from "#core";
import type { Command, Option } from "../command.js";
import { COMMANDS } from "../commands/index.js";

/** A command with its values: options and positionals in camel case, and under `--` what followed that. */
export interface Invocation {
  command: Command;
  values: Record<string, unknown>;
}

export type Request = Invocation | { help: string };

export const CWD_OPTION: Option = { type: "string", describe: "Run as if started in this directory" };

export function formatOption({ formats = [] }: Command): Option {
  return { type: "string", describe: "How to print", choices: ["text", "json", ...formats] };
}

export function nameOf({ usage }: Command): string {
  return usage.split(" ")[0]!;
}

/** The command that the leading words name, after the commands that group it. */
export function commandPath(argv: readonly string[]): Command[] {
  const path: Command[] = [];
  for (const word of argv) {
    const command = (path.length === 0 ? COMMANDS : path.at(-1)!.subcommands)?.find(
      (it) => nameOf(it) === word,
    );
    if (!command) break;
    path.push(command);
  }
  return path;
}

/** A subcommand takes its parents' options too. */
export function optionsOf(path: readonly Command[]): Record<string, Option> {
  const inherited = path.flatMap(({ options = {} }) => Object.entries(options));
  const format = path.slice(-1).map((command) => ["format", formatOption(command)] as const);
  return Object.fromEntries([["cwd", CWD_OPTION], ...inherited, ...format]);
}

export function usageError(cause: string): GateError {
  return new GateError(cause.replace(/\s*\n\s*/g, " "), "Add --help to see the commands and their options.");
}
