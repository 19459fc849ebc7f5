import yargs, { type Argv, type Options } from "yargs";
import { GateError } from "#core";
import type { Command, Option } from "./command.js";
import { COMMANDS } from "./commands/index.js";

export type Request = { help: string } | { command: Command; values: Record<string, unknown> };

/** Turns the command line into a command and its values, or into the help that it asks for. */
export function parseArguments(argv: readonly string[]): Request {
  let request: Request | undefined;
  const register = (parser: Argv, command: Command): Argv =>
    parser.command(
      command.usage,
      command.summary,
      (inner) => {
        for (const sub of command.subcommands ?? []) register(inner, sub);
        if (!command.load) inner.demandCommand(1, "Name a subcommand.");
        // Text such as a branch named 1e3 must stay text.
        for (const [, name] of command.usage.matchAll(/[<[]([\w-]+)/g))
          inner.positional(name!, { type: "string" });
        for (const [name, option] of Object.entries(command.options ?? {}))
          inner.option(name, toYargs(name, option));
        const choices = ["text", "json", ...(command.formats ?? [])];
        return inner.option(
          "format",
          toYargs("format", { type: "string", describe: "How to print", choices }),
        );
      },
      (values) => void (request = { command, values }),
    );
  const parser = COMMANDS.reduce(register, yargs())
    .scriptName("fitness-gate")
    .usage("$0 <command> [options]")
    .epilogue("Exit status: 0 approve, 1 reject, 2 cannot judge, 3 a person must approve.")
    .parserConfiguration({
      "populate--": true,
      "parse-positional-numbers": false,
      "greedy-arrays": false,
      "dot-notation": false,
    })
    .option("cwd", toYargs("cwd", { type: "string", describe: "Run as if started in this directory" }))
    .version(false)
    .option("version", { type: "boolean", describe: "Show the version", global: false })
    .demandCommand(1, "Name a command.")
    .recommendCommands()
    .strict()
    .locale("en")
    .alias("help", "h")
    .wrap(Math.min(process.stdout.columns || 100, 110));
  let failure: string | undefined;
  void parser.parse(argv, {}, (error, _values, output) => {
    if (error) failure = error.message;
    else request ??= { help: output };
  });
  if (failure === undefined && request) return request;
  throw usageError(failure ?? "Name a command.");
}

export function usageError(cause: string): GateError {
  return new GateError(cause.replace(/\s*\n\s*/g, " "), "Add --help to see the commands and their options.");
}

function toYargs(name: string, { required, ...option }: Option): Options {
  const check = (value: unknown): unknown => {
    if (!option.array && Array.isArray(value)) throw new Error(`--${name} was given more than once.`);
    if (Number.isNaN(value)) throw new Error(`--${name} takes a number.`);
    if (value === "") throw new Error(`--${name} was given an empty value.`);
    return value;
  };
  return { ...option, demandOption: required, requiresArg: option.type !== "boolean", coerce: check };
}
