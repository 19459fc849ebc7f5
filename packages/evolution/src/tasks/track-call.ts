import type { Repository } from "#core";
import { Ledger, recordCall, recordResult, type CallEntry, type CallOutcome } from "#ledger";
import { recordFailure } from "../failures.js";
import { findRepository, type EvolutionOptions } from "../workspace.js";

export interface ToolCall extends Omit<EvolutionOptions, "model"> {
  tool: string;
  input?: unknown;
  /** The id that `recordTask` is given when the task ends. */
  task?: string;
}

/** Runs a tool and records the call. It returns or throws what `run` does, even if recording fails. */
export async function trackCall<T>(call: ToolCall, run: () => T | Promise<T>): Promise<T> {
  const { tool, input, task, clock } = call;
  let repository: Repository | undefined;
  let begun: { ledger: Ledger; entry: CallEntry } | undefined;
  try {
    repository = await findRepository(call);
    const ledger = new Ledger(repository.stateDir, { clock });
    begun = { ledger, entry: recordCall(ledger, { tool, input, task }) };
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
    await end({ status: "ok", output });
    return output;
  } catch (error) {
    await end({ status: "error", error: String(error) });
    throw error;
  }
}
