// Fills a ledger with tool calls many rows at a time, since recording a million of them one by one takes minutes.
import { isDeepStrictEqual } from "node:util";
import { Ledger, recordCall, recordResult } from "#ledger";
import { connect } from "../packages/ledger/dist/connect.js";
import { toRow } from "../packages/ledger/dist/entry.js";
import { GENESIS } from "../packages/ledger/dist/schema.js";

/** Two rows of 14 values each, within SQLite's 32,766 variables. */
const CALLS_PER_INSERT = 1000;

/** The way that the tools take. Each call is `{ at, tool, input, status, durationMs }`. */
export function recordCalls(stateDir, count, callAt) {
  let call;
  const ledger = new Ledger(stateDir, { clock: () => call.at });
  ledger.transaction(() => {
    for (let n = 0; n < count; n++) {
      call = callAt(n);
      recordResult(ledger, recordCall(ledger, call), call);
    }
  });
}

/** Gives an empty ledger the same rows as `recordCalls` would. The times must rise. */
export function insertCalls(stateDir, count, callAt) {
  const connection = connect(stateDir);
  const insert = (table, rows) => {
    const slots = `(${rows[0].map(() => "?").join()})`;
    connection.run(`INSERT INTO ${table} VALUES ${rows.map(() => slots).join()}`, rows.flat());
  };
  const byTool = new Map();
  let [id, hash] = [0, GENESIS];
  const nextRow = (entry, at) => {
    const row = toRow(entry, ++id, at, hash);
    hash = row.at(-1);
    return row;
  };
  for (let done = 0; done < count; done += CALLS_PER_INSERT) {
    const [entries, totals] = [[], []];
    for (let n = done; n < Math.min(count, done + CALLS_PER_INSERT); n++) {
      const { at, tool: subject, input, status, durationMs } = callAt(n);
      entries.push(nextRow({ kind: "call", subject, data: { input } }, at));
      entries.push(nextRow({ kind: "result", subject, ref: id, status, durationMs }, at));
      const amounts = [1, Number(status === "ok"), Number(status !== "ok"), durationMs];
      const sums = amounts.map((amount, column) => amount + (byTool.get(subject)?.[column] ?? 0));
      byTool.set(subject, sums);
      totals.push([subject, at, ...sums]);
    }
    connection.transaction("IMMEDIATE", () => {
      insert("entries", entries);
      insert("call_totals", totals);
      connection.run("UPDATE head SET id = ?, hash = ?", [id, hash]);
    });
  }
}

/** The head's hash covers every entry. */
export function assertSameLedger(...stateDirs) {
  const [one, other] = stateDirs.map((stateDir) => [
    new Ledger(stateDir).verify(),
    connect(stateDir).rows("tool, at, calls, succeeded, failed, ms", "SELECT * FROM call_totals"),
  ]);
  if (!isDeepStrictEqual(one, other)) throw new Error("insertCalls no longer writes what the ledger does.");
}
