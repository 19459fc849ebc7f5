import yargs, { type Argv, type Options as YargsOptions } from "yargs";
import { nearest } from "#core";
import { nameOf, type Command, type Option } from "./command.js";
import { usageError } from "./options.js";

/** A command with its values: options and positionals in camel case, and under `--` what followed that. */
interface Invocation {
  command: Command;
  values: Record<string, unknown>;
}

/** Told of each command that the line names, and of the one that is to run. */
interface Listener {
  enter: (command: Command) => void;
  choose: (invocation: Invocation) => void;
}

const MAX_HELP_WIDTH = 100;
const CWD: Option = { type: "string", describe: "Run as if started in this directory" };

/** Turns a command line into a command and its values, or into the help that it asks for, and on which command. */
export function parseArguments(
  commands: readonly Command[],
  argv: readonly string[],
): Invocation | { help: string; topic: Command | undefined } {
  let invocation: Invocation | undefined;
  let topic: Command | undefined;
  const parser = yargs()
    .scriptName("fitness-gate")
    .parserConfiguration({
      "populate--": true,
      "parse-positional-numbers": false,
      "greedy-arrays": false,
      "dot-notation": false,
    })
    .option("cwd", toYargs("cwd", CWD))
    .version(false)
    .option("version", { type: "boolean", describe: "Show the version", global: false })
    .demandCommand(1, "Name a command.")
    .strict()
    .locale("en")
    .alias("help", "h")
    .wrap(Math.min(process.stdout.columns || MAX_HELP_WIDTH, MAX_HELP_WIDTH));
  if (isHelpAValue(commands, argv)) parser.help(false);
  const listener: Listener = { enter: (it) => (topic = it), choose: (it) => (invocation = it) };
  const [named] = commandPath(commands, argv);
  for (const command of named ? [named] : commands) register(parser, command, listener);

  let failure: string | undefined;
  let help = "";
  void parser.parse(argv, {}, (error, _values, output) => {
    failure = error?.message;
    help = output;
  });
  if (failure === undefined) return invocation ?? { help, topic };
  throw usageError((failure.startsWith("Unknown") && describeUnknown(commands, argv)) || failure);
}

/** To yargs, a last word `help` asks for help. In `land help --reason why` it is the name of a branch. */
function isHelpAValue(commands: readonly Command[], argv: readonly string[]): boolean {
  const takesPositionals = commandPath(commands, argv).at(-1)?.usage.includes(" ") ?? false;
  const flags = ownArguments(argv).filter((word) => word.startsWith("-"));
  const hasMore = flags.length > 0 || argv.includes("--");
  return (
    takesPositionals &&
    hasMore &&
    argv.includes("help") &&
    !flags.some((it) => it === "--help" || it === "-h")
  );
}

/** The words before `--`. Those after it belong to another program. */
export function ownArguments(argv: readonly string[]): readonly string[] {
  return argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
}

function register(parser: Argv, command: Command, listener: Listener): void {
  const declare = (inner: Argv): void => {
    listener.enter(command);
    for (const subcommand of command.subcommands ?? []) register(inner, subcommand, listener);
    if (!command.run) inner.demandCommand(1, "Name a subcommand.");
    // Text such as a branch named 1e3 must stay text.
    for (const [, name] of command.usage.matchAll(/[<[]([\w-]+)/g))
      inner.positional(name!, { type: "string" });
    for (const [name, option] of optionsOf(command)) inner.option(name, toYargs(name, option));
  };
  parser.command(command.usage, command.summary, declare, (values) => listener.choose({ command, values }));
}

function optionsOf({ options = {}, formats = [] }: Command): [string, Option][] {
  const format: Option = { type: "string", describe: "How to print", choices: ["text", "json", ...formats] };
  return Object.entries({ ...options, format });
}

function toYargs(name: string, { required, ...option }: Option): YargsOptions {
  const check = (value: unknown): unknown => {
    if (!option.array && Array.isArray(value)) throw new Error(`--${name} was given more than once.`);
    if (Number.isNaN(value)) throw new Error(`--${name} takes a number.`);
    if (value === "") throw new Error(`--${name} was given an empty value.`);
    return value;
  };
  return { ...option, demandOption: required, requiresArg: option.type !== "boolean", coerce: check };
}

/** yargs lists every word that it could not place. The first is the mistake, and gets a suggestion. */
function describeUnknown(commands: readonly Command[], argv: readonly string[]): string | undefined {
  const path = commandPath(commands, argv);
  const [next = "-"] = argv.slice(path.length);
  const candidates = path.length === 0 ? commands : path.at(-1)!.subcommands;
  if (candidates && !next.startsWith("-")) {
    return `Unknown command "${next}". Did you mean ${nearest(next, candidates.map(nameOf))}?`;
  }
  if (path.length === 0) return undefined;
  const flags = path
    .flatMap(optionsOf)
    .flatMap(([name, { type }]) => (type === "boolean" ? [`--${name}`, `--no-${name}`] : [`--${name}`]))
    .concat("--cwd");
  const unknown = argv
    .map((word) => word.split("=")[0]!)
    .find((word) => /^--./.test(word) && !flags.includes(word));
  return unknown && `Unknown option ${unknown}. Did you mean ${nearest(unknown, flags)}?`;
}

/** The commands that the leading words name, outermost first. */
function commandPath(commands: readonly Command[], [word, ...others]: readonly string[]): Command[] {
  const command = commands.find((it) => nameOf(it) === word);
  return command ? [command, ...commandPath(command.subcommands ?? [], others)] : [];
}
