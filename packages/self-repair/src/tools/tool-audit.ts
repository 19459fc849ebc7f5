import { z } from "zod";
import { GateError, mask, printable } from "#core";
import {
  parseTime,
  UNKNOWN_USER,
  WITHHELD,
  type CallEntry,
  type CallStatistics,
  type Ledger,
  type Query,
  type ResultEntry,
} from "#ledger";
import { defineTool, required, type ToolContext } from "./definition.js";
import { clip, itemsNeeded, page, pagingParameters } from "./paging.js";

const parameters = z.object({
  id: z.int().min(1).optional().describe("detail: the call's id."),
  tool: z.string().optional().describe("Only calls of this tool."),
  since: z.string().optional().describe("The start of the period: an age such as 30m, 12h or 7d, or a date."),
  until: z.string().optional().describe("The end of the period."),
  ...pagingParameters,
});

type Input = z.output<typeof parameters>;

export const toolAudit = defineTool("tool_audit", "Look at your own recorded tool calls.", parameters, {
  recent: {
    summary: "the latest calls, newest first",
    aliases: ["recent_calls", "calls", "list", "history"],
    run(input, context) {
      const { ledger, call: own } = context;
      const calls = ledger.list({ ...queryOf(input, ledger), kind: "call", beforeId: own.id }) as CallEntry[];
      const lines = calls.map((call) => describe(call, resultOf(ledger, call), context));
      return page(lines, input, { empty: "No call is recorded." });
    },
  },
  errors: {
    summary: "the latest calls that failed or were refused",
    aliases: ["recent_errors", "failures", "failed"],
    run(input, context) {
      const { ledger } = context;
      const query = { ...queryOf(input, ledger), kind: "result", status: ["error", "refused"] };
      const lines = (ledger.list(query) as ResultEntry[]).flatMap((result) => {
        const call = ledger.get<CallEntry["data"]>(result.ref!);
        return call ? [describe(call, result, context)] : [];
      });
      return page(lines, input, { empty: "No failed call is recorded." });
    },
  },
  detail: {
    summary: "one call in full, by id",
    aliases: ["call_detail", "details", "show", "get", "call"],
    run(input, context) {
      const { ledger } = context;
      const call = ledger.get<CallEntry["data"]>(required(input.id, "id"));
      if (call?.kind !== "call")
        throw new GateError(`No call has the id ${input.id}.`, 'The action "recent" lists ids.');
      const result = resultOf(ledger, call);
      if (!mayRead(call, context)) return describe(call, result, context);
      const parts = mask({ task: call.task, input: call.data.input, ...result?.data });
      const text = Object.entries(parts)
        .filter(([, value]) => value !== undefined)
        .map(
          ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value, null, 2)}`,
        );
      const lines = text.join("\n").match(/.{1,1000}/g) ?? [];
      return page([heading(call, result), ...lines], input, { empty: "", defaultLimit: 200 });
    },
  },
  stats: {
    summary: "count, success rate, mean time and the busiest tools of a period (default: the last 24h)",
    aliases: ["statistics", "summary"],
    run(input, { ledger, call }) {
      const { since = input.until ? "1970-01-01" : "24h", until, tool } = input;
      const all = ledger.callStatistics(queryOf({ since, until }, ledger), call);
      const period = `Since ${since}${until ? `, until ${until}` : ""}`;
      const tools = all.tools.filter((it) => tool === undefined || it.tool === tool);
      const lines = tools.map((it) => `${printable(it.tool)}: ${figures(it)}`);
      if (tool !== undefined) return `${period}, ${lines[0] ?? `${printable(tool)}: calls 0`}`;
      return `${period}: ${figures(all)}\nBusiest tools:\n${page(lines, input, { empty: "None." })}`;
    },
  },
});

function queryOf(input: Input, ledger: Ledger): Query {
  const time = (text?: string): number | undefined =>
    text === undefined ? undefined : parseTime(text, ledger.now());
  return {
    subject: input.tool,
    since: time(input.since),
    until: time(input.until),
    newestFirst: true,
    limit: itemsNeeded(input),
  };
}

function resultOf(ledger: Ledger, call: CallEntry): ResultEntry | undefined {
  return ledger.latest({ kind: "result", ref: call.id });
}

function heading({ id, at, subject }: CallEntry, result: ResultEntry | undefined): string {
  const ending = result ? `${result.status} in ${result.durationMs} ms` : "not ended";
  return printable(`#${id} ${new Date(at).toISOString()} ${subject} ${ending}`);
}

/** A call that names no user may be anyone's, so a user reads it only within the same task. */
function mayRead({ task, data }: CallEntry, reader: ToolContext): boolean {
  if (reader.user === undefined) return true;
  if (data.user !== undefined && data.user !== UNKNOWN_USER) return data.user === reader.user;
  return task !== undefined && task === reader.task;
}

function describe(call: CallEntry, result: ResultEntry | undefined, reader: ToolContext): string {
  if (!mayRead(call, reader)) return `${heading(call, result)} ${WITHHELD}`;
  const input = clip(JSON.stringify(mask(call.data.input)) ?? "none", 200);
  const error = result?.data.error;
  return `${heading(call, result)}, input ${input}${error ? `: ${printable(clip(error, 300))}` : ""}`;
}

function figures({ calls, failed, successRate, meanMs }: Omit<CallStatistics, "tools">): string {
  const ended =
    successRate === null
      ? ""
      : `, success rate ${(successRate * 100).toFixed(1)}%, mean ${meanMs!.toFixed(1)} ms`;
  return `calls ${calls}, failed ${failed}${ended}`;
}
