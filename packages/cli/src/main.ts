import { resolve } from "node:path";
import { describeFailure, printable, printableLines } from "#core";
import { parseArguments, usageError } from "./arguments.js";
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
    if (wantsJson(argv)) process.stdout.write(`${JSON.stringify(failureReport(message, remedy), null, 2)}\n`);
    process.stderr.write(`fitness-gate: ${printableLines(message).join("\n  ")}\n${printable(remedy)}\n`);
    return EXIT.error;
  }
  progress.clear();
  const asJson = wantsJson(argv) && outcome.json !== undefined;
  const output = asJson ? JSON.stringify(outcome.json, null, 2) : outcome.text?.();
  if (output) process.stdout.write(output.endsWith("\n") ? output : `${output}\n`);
  return outcome.status;
}

async function dispatch(
  argv: readonly string[],
  signal: AbortSignal,
  progress: (message: string) => void,
): Promise<Outcome> {
  const request = parseArguments(argv);
  if ("help" in request) return { status: 0, text: () => request.help };
  const { cwd = ".", format = "text", "--": after = [], ...args } = request.values;
  const rest = (after as unknown[]).map(String);
  if (rest.length > 0 && !request.command.rest) throw usageError(`Unknown argument: ${rest[0]}`);
  const handler = (await request.command.load!()) as Handler<unknown>;
  return handler({ args, rest, cwd: resolve(cwd as string), format: format as string, signal, progress });
}

/** Read from the raw arguments, so that bad usage is answered in JSON too. */
function wantsJson(argv: readonly string[]): boolean {
  const own = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  return own.some((word, at) => word === "--format=json" || (word === "json" && own[at - 1] === "--format"));
}

/** In the shape of a report, so that one reader serves every outcome. */
function failureReport(message: string, fix: string): object {
  const finding = { rule: "cannot-judge", severity: "reject", check: "gate", message, fix, evidence: {} };
  return { version: 1, verdict: "error", checks: [], findings: [finding] };
}
