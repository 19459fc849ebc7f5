import { groupBy, HOUR, unique } from "#core";
import { UNKNOWN_USER, type CallEntry, type Ledger } from "#ledger";
import { excerpt } from "../text.js";
import { TASK, type TaskData } from "./history.js";

const MAX_CALLS = 500;
const MAX_TOOLS = 12;
const MAX_INPUTS = 3;
/** How far back a task without an id takes its calls from. */
export const CALL_WINDOW = HOUR;

/** The calls that carry the task's id. For a task without an id: the calls without one since the previous task. */
export function callsOf(
  ledger: Ledger,
  task: string | undefined,
  user: string | undefined,
  hasUsers: boolean,
): Pick<TaskData, "chain" | "firstCallOk" | "inputs"> {
  const recent = { afterId: ledger.latest({ kind: TASK })?.id, since: ledger.now() - CALL_WINDOW };
  const calls = ledger
    .list<CallEntry["data"]>({ kind: "call", limit: MAX_CALLS, ...(task === undefined ? recent : { task }) })
    .filter((call) => task !== undefined || call.task === undefined);
  const isOwn = ({ user: caller = user }: CallEntry["data"]): boolean =>
    caller === user || (caller === UNKNOWN_USER && user !== undefined);
  const byTool = groupBy(
    calls.filter(({ data }) => data.input !== undefined && isOwn(data)),
    ({ subject = "" }) => subject,
  );
  const inputs = [...byTool].slice(0, MAX_TOOLS).flatMap(([tool, own]) => {
    const texts = unique(
      own.map(({ data: { input } }) => (typeof input === "string" ? input : JSON.stringify(input))),
    );
    return texts.slice(0, MAX_INPUTS).map((text): [string, string] => [tool, excerpt(text, 160)]);
  });
  const result = calls[0] && ledger.latest({ kind: "result", ref: calls[0].id });
  return {
    chain: calls.map(({ subject = "" }) => subject),
    firstCallOk: result && result.status === "ok",
    // Among several users, a call without an id may be anyone's.
    inputs: task === undefined && hasUsers ? [] : inputs,
  };
}
