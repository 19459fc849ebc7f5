import { setImmediate as nextTurn } from "node:timers/promises";
import { GateError, printableLines } from "#core";
import type { LogFilters } from "#fitness-gate";
import { defineCommand, type Options, type ValuesOf } from "../command.js";
import { SINCE, splitCommas } from "../options.js";
import { escapeCiCommands, writeOutput } from "../output.js";
import { renderEntries, renderVerification } from "../report/ledger.js";

const FILTERS = {
  kind: { type: "string", array: true, describe: "Only these kinds, such as verdict, landing or call" },
  status: { type: "string", array: true, describe: "Only these statuses, such as approve, reject or error" },
  subject: { type: "string", describe: "Only entries about this revision or tool" },
  actor: { type: "string", describe: "Only entries whose actor's name holds this text" },
  task: { type: "string", describe: "Only entries of the task with this id" },
  since: SINCE,
  until: { type: "string", describe: "Only up to this date or age" },
  grep: { type: "string", describe: "Only entries that hold this text" },
  limit: { type: "number", describe: "How many entries (default: 50; export: all)" },
} satisfies Options;

const EMPTY = "The ledger is empty.";

const show = defineCommand({
  usage: "show <id>",
  summary: "Show one entry in full",
  async run({ args, cwd, signal }) {
    const [{ findLogEntry }, { present }] = await Promise.all([import("#fitness-gate"), import("#ledger")]);
    const entry = await findLogEntry({ cwd, signal }, Number(args.id.replace(/^#/, "")));
    if (!entry)
      throw new GateError(`The ledger has no entry ${args.id}.`, "`fitness-gate log` lists their ids.");
    const json = present(entry);
    return { status: 0, json, text: () => printableLines(JSON.stringify(json, null, 2)).join("\n") };
  },
});

const verify = defineCommand({
  usage: "verify",
  summary: "Check that no entry was altered or removed",
  options: {
    anchor: { type: "string", describe: "A head hash noted earlier, which must still be in the chain" },
  },
  async run({ args, cwd, signal }) {
    const { verifyLog } = await import("#fitness-gate");
    const result = await verifyLog({ cwd, signal }, args.anchor);
    if (!result) return { status: 0, json: { version: 1, ok: true, entries: 0 }, text: () => EMPTY };
    return {
      status: result.problem ? 1 : 0,
      json: { version: 1, ...result },
      text: () => renderVerification(result),
    };
  },
});

const exportLines = defineCommand({
  usage: "export",
  summary: "Write the entries as JSON Lines, oldest first",
  options: FILTERS,
  async run({ args, cwd, signal }) {
    const [{ readLog }, { present }] = await Promise.all([import("#fitness-gate"), import("#ledger")]);
    for (const entry of (await readLog({ cwd, signal }, filtersOf(args))) ?? []) {
      const line = `${JSON.stringify({ version: 1, ...present(entry) })}\n`;
      if (!(await writeOutput(escapeCiCommands(line), signal))) break;
      // Reading the ledger and writing a file never wait, so a signal needs this chance to arrive.
      await nextTurn(undefined, { signal });
    }
    return { status: 0 };
  },
});

export const log = defineCommand({
  usage: "log",
  summary: "Show the ledger: verdicts, landings and tool calls, newest first",
  options: FILTERS,
  subcommands: [show, verify, exportLines],
  async run({ args, cwd, signal }) {
    const [{ readLog }, { present }] = await Promise.all([import("#fitness-gate"), import("#ledger")]);
    const filters = { ...filtersOf(args), limit: args.limit ?? 50, newestFirst: true };
    const found = await readLog({ cwd, signal }, filters);
    const entries = [...(found ?? [])];
    return {
      status: 0,
      json: { version: 1, entries: entries.map(present) },
      text: () => renderEntries(entries) || (found ? "No entry matches." : EMPTY),
    };
  },
});

function filtersOf(args: ValuesOf<typeof FILTERS>): LogFilters {
  const { subject, actor, task, since, until, grep: contains, limit } = args;
  if (limit !== undefined && !(Number.isSafeInteger(limit) && limit > 0)) {
    throw new GateError(`--limit ${limit} is not a count.`, "Give a whole number above 0.");
  }
  const [kind, status] = [splitCommas(args.kind), splitCommas(args.status)];
  return { kind, status, subject, actor, task, since, until, contains, limit };
}
