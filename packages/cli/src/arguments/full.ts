import yargs, { type Argv, type Options } from "yargs";
import { nearest } from "#core";
import type { Command, Option } from "../command.js";
import { COMMANDS } from "../commands/index.js";
import {
  commandPath,
  CWD_OPTION,
  formatOption,
  nameOf,
  optionsOf,
  usageError,
  type Request,
} from "./request.js";

/** Turns the command line into a command and its values, or into the help that it asks for. */
export function parseFully(argv: readonly string[], width = process.stdout.columns || 100): Request {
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
        return inner.option("format", toYargs("format", formatOption(command)));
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
    .option("cwd", toYargs("cwd", CWD_OPTION))
    .version(false)
    .option("version", { type: "boolean", describe: "Show the version", global: false })
    .demandCommand(1, "Name a command.")
    .strict()
    .locale("en")
    .alias("help", "h")
    .wrap(Math.min(width, 100));
  let failure: string | undefined;
  void parser.parse(argv, {}, (error, _values, output) => {
    if (error) failure = error.message;
    else request ??= { help: output };
  });
  if (failure === undefined && request) return request;
  throw usageError(
    failure?.startsWith("Unknown") ? (describeUnknown(argv) ?? failure) : (failure ?? "Name a command."),
  );
}

/** yargs lists every word that it could not place. The first is the mistake. */
function describeUnknown(argv: readonly string[]): string | undefined {
  const path = commandPath(argv);
  const [next = "-"] = argv.slice(path.length);
  const commands = path.length === 0 ? COMMANDS : path.at(-1)!.subcommands;
  if (commands && !next.startsWith("-")) {
    return `Unknown command "${next}". Did you mean ${nearest(next, commands.map(nameOf))}?`;
  }
  if (path.length === 0) return undefined;
  const flags = Object.entries(optionsOf(path)).flatMap(([name, { type }]) =>
    type === "boolean" ? [`--${name}`, `--no-${name}`] : [`--${name}`],
  );
  const unknown = argv
    .map((word) => word.split("=")[0]!)
    .find((it) => /^--./.test(it) && !flags.includes(it));
  return unknown && `Unknown option ${unknown}. Did you mean ${nearest(unknown, flags)}?`;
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
