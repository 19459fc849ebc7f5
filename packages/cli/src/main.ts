import { resolve } from "node:path";
import { describeFailure, installedVersion, printable, printableLines } from "#core";
import { ownArguments, parseArguments } from "./arguments.js";
import { EXIT, type Call, type Outcome } from "./command.js";
import { COMMAND_GROUPS, COMMANDS } from "./commands/index.js";
import { overview } from "./help.js";
import { usageError } from "./options.js";
import { escapeCiCommands, writeOutput } from "./output.js";
import { progressLine } from "./progress.js";

/** Runs one command line, prints its outcome, and gives the exit status. */
export async function main(argv: readonly string[], signal: AbortSignal): Promise<number> {
  const progress = progressLine();
  try {
    const { status, json, text } = await dispatch(argv, signal, progress.show).finally(progress.clear);
    const asJson = wantsFormat(argv, "json") && json !== undefined;
    const output = asJson ? JSON.stringify(json, null, 2) : await text?.();
    // The GitHub reporter writes workflow commands on purpose, and guards its own text.
    if (output)
      await writeOutput(asLine(wantsFormat(argv, "github") ? output : escapeCiCommands(output)), signal);
    return status;
  } catch (error) {
    if (!signal.aborted) printFailure(error, wantsFormat(argv, "json"));
    return EXIT.error;
  }
}

async function dispatch(
  argv: readonly string[],
  signal: AbortSignal,
  progress: Call["progress"],
): Promise<Outcome> {
  if (argv[0] === "--version") return { status: 0, text: installedVersion };
  const request = parseArguments(COMMANDS, argv);
  if ("help" in request)
    return { status: 0, text: () => (request.topic ? request.help : overview(COMMAND_GROUPS)) };
  const { cwd = ".", format = "text", "--": after = [], ...args } = request.values;
  const rest = (after as unknown[]).map(String);
  if (rest.length > 0 && !request.command.rest) throw usageError(`Unknown argument: ${rest[0]}`);
  if (!request.command.run) throw usageError("Name a subcommand.");
  const call = { args: args as never, rest, cwd: resolve(cwd as string), format: format as string };
  return request.command.run({ ...call, signal, progress });
}

/** In JSON a failure has the shape of a report, so that one reader serves every outcome. */
function printFailure(error: unknown, asJson: boolean): void {
  const { message, remedy: fix } = describeFailure(error);
  const finding = { rule: "cannot-judge", severity: "reject", check: "gate", message, fix, evidence: {} };
  const report = { version: 1, verdict: "error", checks: [], findings: [finding] };
  if (asJson) process.stdout.write(asLine(escapeCiCommands(JSON.stringify(report, null, 2))));
  const text = `fitness-gate: ${printableLines(message).join("\n  ")}\n${printable(fix)}`;
  process.stderr.write(asLine(escapeCiCommands(text)));
}

function asLine(text: string): string {
  return text.endsWith("\n") ? text : `${text}\n`;
}

/** Read from the raw arguments, so that bad usage is answered in JSON too. */
function wantsFormat(argv: readonly string[], format: string): boolean {
  const own = ownArguments(argv);
  return own.some(
    (word, at) => word === `--format=${format}` || (word === format && own[at - 1] === "--format"),
  );
}
