import { existsSync } from "node:fs";
import { errorCode, mask } from "#core";
import { appendRow, walkChain, type Verification } from "./chain.js";
import { connect, ledgerPath } from "./connect.js";
import { toEntry, type Entry, type NewEntry } from "./entry.js";
import { DamagedLedger, toGateError, withGateErrors } from "./failures.js";
import { exceeds, prune, type Retention } from "./prune.js";
import { conditions, readRows, type Query } from "./query.js";
import { GENESIS } from "./schema.js";
import type { Connection } from "./sqlite.js";
import { addToTotals, callStatistics, type CallStatistics } from "./totals.js";

export interface LedgerOptions {
  /** The time in milliseconds. */
  clock?: () => number;
}

/** Whether anything was ever recorded. It loads and creates nothing. */
export function hasLedger(stateDir: string): boolean {
  return existsSync(ledgerPath(stateDir));
}

/** Like `Ledger.verify`, but a file too damaged to read is a broken chain, not an error. */
export function verifyLedger(stateDir: string, anchor?: string): Verification {
  try {
    return new Ledger(stateDir).verify(anchor);
  } catch (error) {
    if (!(error instanceof DamagedLedger)) throw error;
    const problem = { id: 0, message: `${error.message} ${error.remedy}` };
    return { ok: false, entries: 0, head: { id: 0, hash: GENESIS }, problem };
  }
}

/** The append-only record. Any number of processes may use it, and it needs no closing. */
export class Ledger {
  readonly stateDir: string;
  readonly now: () => number;
  readonly #connection: Connection;

  constructor(stateDir: string, { clock = Date.now }: LedgerOptions = {}) {
    this.stateDir = stateDir;
    this.now = clock;
    this.#connection = withGateErrors(() => connect(stateDir));
  }

  /** Masks the entry and adds it to the chain. */
  append<Data>(entry: NewEntry<Data>): Entry<Data> {
    const masked = mask(entry);
    return this.transaction(() => {
      const added = toEntry<Data>(appendRow(this.#connection, masked, this.now()));
      this.#countCall(added);
      return added;
    });
  }

  /** No other process writes between what `work` reads and what it appends. It must be synchronous. */
  transaction<T>(work: () => T): T {
    try {
      return this.#connection.transaction("IMMEDIATE", work);
    } catch (error) {
      throw errorCode(error)?.startsWith("SQLITE") ? toGateError(error) : error;
    }
  }

  /** Like `list`, in constant memory. */
  *entries<Data = unknown>(query: Query = {}): Generator<Entry<Data>> {
    try {
      for (const row of readRows(this.#connection, query)) yield toEntry<Data>(row);
    } catch (error) {
      throw toGateError(error);
    }
  }

  list<Data = unknown>(query: Query = {}): Entry<Data>[] {
    return [...this.entries<Data>(query)];
  }

  latest<Data = unknown>(query: Query): Entry<Data> | undefined {
    return this.list<Data>({ ...query, newestFirst: true, limit: 1 })[0];
  }

  get<Data = unknown>(id: number): Entry<Data> | undefined {
    return this.latest<Data>({ afterId: id - 1, beforeId: id + 1 });
  }

  count(query: Query = {}): number {
    const { where, values } = conditions(query);
    const sql = `SELECT count(*) AS count FROM entries WHERE ${where}`;
    return withGateErrors(() => this.#connection.row<{ count: number }>(sql, values)!.count);
  }

  /**
   * Statistics of the tool calls that began in a period. The cost does not grow with their number.
   * `running` is left out: the call that asks for them.
   */
  callStatistics(
    { since = 0, until = Number.MAX_SAFE_INTEGER }: Pick<Query, "since" | "until"> = {},
    running?: Entry,
  ): CallStatistics {
    const leftOut = running && running.at >= since && running.at <= until ? running.subject : undefined;
    return this.#read(() => callStatistics(this.#connection, since, until, leftOut));
  }

  /** `anchor` is a head hash that was noted elsewhere. It shows a chain that was rewritten whole. */
  verify(anchor?: string): Verification {
    // The chain does not cover the indexes and the totals, whose damage stops a landing too.
    const sound = "SELECT 1 FROM pragma_quick_check WHERE quick_check = 'ok'";
    if (!this.#read(() => this.#connection.row(sound))) throw new DamagedLedger("a page is malformed");
    const { ok, entries, head, problem } = this.#read(() => walkChain(this.#connection));
    const sql = "SELECT id FROM entries WHERE ?1 IN (hash, previous)";
    if (!ok || anchor === undefined || this.#read(() => this.#connection.row(sql, [anchor]))) {
      return { ok, entries, head, problem };
    }
    const message = `No entry has the hash ${anchor}: the chain was replaced, or that entry was pruned.`;
    return { ok: false, entries, head, problem: { id: head.id, message } };
  }

  /** Whether `prune` would find entries past these bounds. */
  exceeds(retention: Retention): boolean {
    return withGateErrors(() => exceeds(this.#connection, retention, this.now()));
  }

  /** Returns how many entries were removed. With nothing past the bounds it costs a few index look-ups. */
  prune(retention: Retention): number {
    return withGateErrors(() => prune(this.#connection, retention, this.now()));
  }

  /** The size of the file once its write-ahead log is checkpointed. */
  sizeInBytes(): number {
    const sql = "SELECT page_count * page_size AS size FROM pragma_page_count, pragma_page_size";
    return withGateErrors(() => this.#connection.row<{ size: number }>(sql)!.size);
  }

  #read<T>(work: () => T): T {
    return withGateErrors(() => this.#connection.transaction("DEFERRED", work));
  }

  #countCall({ kind, subject, at, ref, status, durationMs = 0 }: Entry): void {
    if (kind === "call" && subject !== undefined) addToTotals(this.#connection, subject, at, [1, 0, 0, 0]);
    const call = kind === "result" && ref !== undefined ? this.get(ref) : undefined;
    if (call?.kind !== "call" || call.subject === undefined) return;
    const succeeded = status === "ok" ? 1 : 0;
    addToTotals(this.#connection, call.subject, call.at, [0, succeeded, 1 - succeeded, durationMs]);
  }
}
