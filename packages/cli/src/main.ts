import { resolve } from "node:path";
import { describeFailure, escapeCharacter, printable, printableLines } from "#core";
import { parsePlainly } from "./arguments/plain.js";
import { usageError } from "./arguments/request.js";
import { EXIT, type Handler, type Outcome } from "./command.js";
import { progressLine } from "./progress.js";

/** Runs one command line, prints its outcome, and gives the exit status. */
export async function main(argv: readonly string[], signal: AbortSignal): Promise<number> {
  const progress = progressLine();
  let outcome: Outcome;
  try {
    outcome = await dispatch(argv, signal, progress.show);
  } catch (error) {
    progress.clear();
    if (signal.aborted) return EXIT.error;
    const { message, remedy } = describeFailure(error);
    if (wantsFormat(argv, "json"))
      write(process.stdout, JSON.stringify(failureReport(message, remedy), null, 2));
    write(process.stderr, `fitness-gate: ${printableLines(message).join("\n  ")}\n${printable(remedy)}`);
    return EXIT.error;
  }
  progress.clear();
  const asJson = wantsFormat(argv, "json") && outcome.json !== undefined;
  const output = asJson ? JSON.stringify(outcome.json, null, 2) : outcome.text?.();
  if (output) write(process.stdout, output, wantsFormat(argv, "github"));
  return outcome.status;
}

/** A CI runner obeys `::name::` after any indent, and `##[name]` anywhere. In JSON the escapes change nothing. */
function write(stream: NodeJS.WriteStream, text: string, hasCommands = false): void {
  const inert = hasCommands
    ? text
    : text.replace(/^[^\S\n]*::|##(vso)?\[/gm, (it) => it.slice(0, -1) + escapeCharacter(it.at(-1)!));
  stream.write(inert.endsWith("\n") ? inert : `${inert}\n`);
}

async function dispatch(
  argv: readonly string[],
  signal: AbortSignal,
  progress: (message: string) => void,
): Promise<Outcome> {
  const request = parsePlainly(argv) ?? (await import("./arguments/full.js")).parseFully(argv);
  if ("help" in request) return { status: 0, text: () => request.help };
  const { cwd = ".", format = "text", "--": after = [], ...args } = request.values;
  const rest = (after as unknown[]).map(String);
  if (rest.length > 0 && !request.command.rest) throw usageError(`Unknown argument: ${rest[0]}`);
  const handler = (await request.command.load!()) as Handler<unknown>;
  return handler({ args, rest, cwd: resolve(cwd as string), format: format as string, signal, progress });
}

/** Read from the raw arguments, so that bad usage is answered in JSON too. */
function wantsFormat(argv: readonly string[], format: string): boolean {
  const own = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  return own.some(
    (word, at) => word === `--format=${format}` || (word === format && own[at - 1] === "--format"),
  );
}

/** In the shape of a report, so that one reader serves every outcome. */
function failureReport(message: string, fix: string): object {
  const finding = { rule: "cannot-judge", severity: "reject", check: "gate", message, fix, evidence: {} };
  return { version: 1, verdict: "error", checks: [], findings: [finding] };
}
