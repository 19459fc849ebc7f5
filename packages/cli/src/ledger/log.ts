import { once } from "node:events";
import { findCommit, GateError, openRepository, plural, printable, printableLines } from "#core";
import { recordInterruptedLanding } from "#fitness-gate";
import { hasLedger, Ledger, parseTime, present, type Query } from "#ledger";
import type { Call, Outcome } from "../command.js";
import { renderEntries } from "./render.js";

interface Filters {
  kind?: string[];
  status?: string[];
  subject?: string;
  actor?: string;
  task?: string;
  since?: string;
  until?: string;
  grep?: string;
  limit?: number;
}

const EMPTY = "The ledger is empty.";

export async function log(call: Call<Filters>): Promise<Outcome> {
  const query = { ...queryOf({ limit: 50, ...call.args }), subject: await subjectsOf(call) };
  const ledger = await openLedger(call);
  const entries = ledger?.list({ ...query, newestFirst: true }) ?? [];
  return {
    status: 0,
    json: { version: 1, entries: entries.map(present) },
    text: () => renderEntries(entries) || (ledger ? "No entry matches." : EMPTY),
  };
}

export async function show(call: Call<{ id: string }>): Promise<Outcome> {
  const id = Number(call.args.id.replace(/^#/, ""));
  const entry = Number.isSafeInteger(id) ? (await openLedger(call))?.get(id) : undefined;
  if (!entry)
    throw new GateError(`The ledger has no entry ${call.args.id}.`, "`fitness-gate log` lists their ids.");
  const json = present(entry);
  return { status: 0, json, text: () => printableLines(JSON.stringify(json, null, 2)).join("\n") };
}

export async function verify(call: Call<{ anchor?: string }>): Promise<Outcome> {
  const { anchor } = call.args;
  const { stateDir } = await openRepository(call.cwd, { signal: call.signal });
  if (!hasLedger(stateDir) && anchor === undefined) {
    return { status: 0, json: { version: 1, ok: true, entries: 0 }, text: () => EMPTY };
  }
  const result = new Ledger(stateDir).verify(anchor);
  const { entries, head, problem } = result;
  const text = problem
    ? `The chain is broken. ${printable(problem.message)}`
    : `The chain is intact: ${plural(entries, "entry", "entries")}, head ${printable(head.hash)}.`;
  return { status: problem ? 1 : 0, json: { version: 1, ...result }, text: () => text };
}

export async function exportLines(call: Call<Filters>): Promise<Outcome> {
  const query = { ...queryOf(call.args), subject: await subjectsOf(call) };
  for (const entry of (await openLedger(call))?.entries(query) ?? []) {
    const line = `${JSON.stringify({ version: 1, ...present(entry) })}\n`;
    if (!process.stdout.write(line)) await once(process.stdout, "drain", { signal: call.signal });
  }
  return { status: 0 };
}

async function openLedger({ cwd, signal }: Call<unknown>): Promise<Ledger | undefined> {
  const repository = await openRepository(cwd, { signal });
  if (!hasLedger(repository.stateDir)) return undefined;
  await recordInterruptedLanding(repository);
  return new Ledger(repository.stateDir);
}

/** A revision stands for its commit, the subject of a landing, and for its tree, that of a verdict. */
async function subjectsOf({ args: { subject }, cwd, signal }: Call<Filters>): Promise<string[] | undefined> {
  if (subject === undefined) return undefined;
  const repository = await openRepository(cwd, { signal });
  const commit = await findCommit(repository, subject);
  return commit ? [subject, commit, await repository.text(["rev-parse", `${commit}^{tree}`])] : [subject];
}

function queryOf({ kind, status, actor, task, since, until, grep, limit }: Filters): Query {
  if (limit !== undefined && !(Number.isSafeInteger(limit) && limit > 0)) {
    throw new GateError(`--limit ${limit} is no count.`, "Give a whole number above 0.");
  }
  const list = (values?: string[]): string[] | undefined => values?.flatMap((value) => value.split(","));
  const time = (text?: string): number | undefined =>
    text === undefined ? undefined : parseTime(text, Date.now());
  return {
    kind: list(kind),
    status: list(status),
    actor,
    task,
    since: time(since),
    until: time(until),
    contains: grep,
    limit,
  };
}
