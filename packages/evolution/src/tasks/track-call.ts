import { mask, type Repository } from "#core";
import {
  defuseTags,
  Ledger,
  readToolOutput,
  recordCall,
  recordResult,
  reportedFailure,
  sourceTag,
  storedCaller,
  type CallEntry,
  type CallOutcome,
} from "#ledger";
import { recordFailure } from "../failures.js";
import { findRepository, type UserOptions } from "../workspace.js";

export interface ToolCall extends Omit<UserOptions, "model"> {
  /** A tool that exists. Every user sees its name, so never pass one that a model made up. */
  tool: string;
  input?: unknown;
  /** The id that `recordTask` is given when the task ends. */
  task?: string;
}

/** With either field, the result is text for the model, which ends in a source tag. */
export type TaggedToolCall = ToolCall &
  (
    | { tag: true; source?: string }
    | { tag?: true; /** Where the data comes from, such as "GitHub API, live". */ source: string }
  );

/** Runs a tool and records the call. It returns or throws what `run` does, even if recording fails. */
export function trackCall(call: TaggedToolCall, run: () => unknown): Promise<string>;
export function trackCall<T>(call: ToolCall, run: () => T | Promise<T>): Promise<T>;
export async function trackCall(
  call: ToolCall & { tag?: true; source?: string },
  run: () => unknown,
): Promise<unknown> {
  const { tool, input, task, clock, source, tag = source !== undefined } = call;
  let repository: Repository | undefined;
  let begun: { ledger: Ledger; entry: CallEntry } | undefined;
  try {
    repository = await findRepository(call);
    const ledger = new Ledger(repository.stateDir, { clock });
    const [user, untagged] = [storedCaller(call.user), tag ? undefined : (true as const)];
    begun = { ledger, entry: recordCall(ledger, { tool, input, task, user, source, untagged }) };
  } catch (error) {
    call.signal?.throwIfAborted();
    await recordFailure(repository, "a tool call", error, call);
  }
  const started = performance.now();
  const end = async (outcome: Omit<CallOutcome, "durationMs">): Promise<void> => {
    try {
      if (begun)
        recordResult(begun.ledger, begun.entry, { ...outcome, durationMs: performance.now() - started });
    } catch (error) {
      await recordFailure(repository, "a tool's result", error, call);
    }
  };
  try {
    const output = await run();
    if (!tag) {
      const error = reportedFailure(output);
      await end(error === undefined ? { status: "ok", output } : { status: "error", error });
      return output;
    }
    const { text: raw, isError } = await readToolOutput(output, call.signal);
    const text = defuseTags(mask(raw));
    await end(isError ? { status: "error", error: text } : { status: "ok", output: text });
    // A call that is not in the ledger has no id to cite.
    return begun ? `${text}\n${sourceTag(begun.entry)}` : text;
  } catch (error) {
    await end({ status: "error", error: String(error) });
    throw error;
  }
}
