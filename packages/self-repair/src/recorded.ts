import { homedir } from "node:os";
import { describeFailure, escapeRegExp, GateError, mask, type Repository } from "#core";
import {
  defuseTags,
  Ledger,
  recordCall,
  recordResult,
  sourceTag,
  type CallEntry,
  type CallOutcome,
  type ToolOutput,
} from "#ledger";

export interface ToolResult {
  /** For the model: masked, capped, and ending in the source tag. */
  text: string;
  /** The call failed or was refused. */
  isError: boolean;
  /** The call's id in the ledger. Absent when it could not be recorded, and so did not run. */
  id?: number;
}

export interface CallRequest {
  tool: string;
  input: unknown;
  task: string | undefined;
  user: string | undefined;
  source?: string;
}

export const MAX_CHARACTERS = 12_000;

/** Records a call, runs it, and records how it ended. A `GateError` is a refusal; any other, a failure. */
export async function runRecorded(
  repository: Repository,
  request: CallRequest & { actor: string },
  run: (call: CallEntry) => Promise<ToolOutput>,
): Promise<ToolResult> {
  let ledger: Ledger;
  let call: CallEntry;
  try {
    ledger = new Ledger(repository.stateDir);
    call = recordCall(ledger, request);
  } catch (error) {
    const text = `The call was not run, since it could not be recorded. ${describeFailure(error).message}`;
    return { text: forModel(repository, text), isError: true };
  }
  const started = performance.now();
  const { status, raw, stack } = await outcomeOf(() => run(call));
  const text = status === "ok" ? forModel(repository, raw) : hideLocalPaths(repository, raw);
  const detail =
    status === "ok" ? { output: text } : { error: text, output: stack && hideLocalPaths(repository, stack) };
  let note = "";
  try {
    recordResult(ledger, call, { status, durationMs: performance.now() - started, ...detail });
  } catch {
    // The tool has acted, so the model must still learn what it did.
    note = "\nThis result could not be recorded.";
  }
  return {
    text: `${capped(text, call.id)}${note}\n${sourceTag(call)}`,
    isError: status !== "ok",
    id: call.id,
  };
}

async function outcomeOf(
  run: () => Promise<ToolOutput>,
): Promise<{ status: CallOutcome["status"]; raw: string; stack?: string }> {
  try {
    const { text, isError } = await run();
    return { status: isError ? "error" : "ok", raw: text };
  } catch (error) {
    if (error instanceof GateError) return { status: "refused", raw: `${error.message}\n${error.remedy}` };
    if (error instanceof Error) return { status: "error", raw: String(error), stack: error.stack };
    return { status: "error", raw: typeof error === "string" ? error : String(JSON.stringify(mask(error))) };
  }
}

function forModel(repository: Repository, text: string): string {
  return defuseTags(mask(hideStateDirectory(repository, text)));
}

/** Hides the path of the state directory, which holds the ledger and the checkouts. */
export function hideStateDirectory({ stateDir }: Repository, text: string): string {
  return text
    .replaceAll(stateDir, "<state>")
    .replace(/(?:file:\/\/)?<state>\/checkouts\/\w+\//g, "")
    .replace(/<state>[^\s"']*/g, "<state>");
}

/**
 * Hides the repository's and the home directory's paths too. Only failures get this: in source code that
 * a tool read, a root such as `/app` may be ordinary text.
 */
function hideLocalPaths(repository: Repository, text: string): string {
  const pathPattern = (path: string): RegExp =>
    new RegExp(`(?<![\\w./-])(?:file://)?${escapeRegExp(path)}(?![\\w-])`, "g");
  return forModel(repository, text)
    .replace(pathPattern(repository.root), ".")
    .replace(pathPattern(homedir()), "~");
}

function capped(text: string, id: number): string {
  if (text.length <= MAX_CHARACTERS) return text;
  const rest = `${text.length - MAX_CHARACTERS} more characters; tool_audit's action "detail" with id ${id} pages through what was recorded`;
  return `${text.slice(0, MAX_CHARACTERS)}\n… (${rest})`;
}
