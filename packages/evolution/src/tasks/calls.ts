import { HOUR } from "#core";
import type { CallEntry, Ledger } from "#ledger";
import { excerpt } from "../text.js";
import { TASK, type TaskData } from "./history.js";

const MAX_CALLS = 500;
const MAX_INPUTS = 12;

/** The calls that carry the task's id. For a task without an id: the calls without one since the previous task. */
export function callsOf(
  ledger: Ledger,
  task: string | undefined,
): Pick<TaskData, "chain" | "firstCallOk" | "inputs"> {
  const recent = { afterId: ledger.latest({ kind: TASK })?.id, since: ledger.now() - HOUR };
  const calls = ledger
    .list<CallEntry["data"]>({ kind: "call", limit: MAX_CALLS, ...(task === undefined ? recent : { task }) })
    .filter((call) => task !== undefined || call.task === undefined);
  const inputs = new Map<string, string>();
  for (const { subject = "", data } of calls) {
    if (inputs.has(subject) || inputs.size === MAX_INPUTS || data.input === undefined) continue;
    inputs.set(
      subject,
      excerpt(typeof data.input === "string" ? data.input : JSON.stringify(data.input), 160),
    );
  }
  const result = calls[0] && ledger.latest({ kind: "result", ref: calls[0].id });
  return {
    chain: calls.map(({ subject = "" }) => subject),
    firstCallOk: result && result.status === "ok",
    inputs: [...inputs],
  };
}
