// Which commits the supervisor may go back to. It is all in the ledger, so a new supervisor knows it too.
import type { Entry, Ledger } from "#ledger";

/** `good` has passed its probation. `probation` has only passed its health check. */
export type Standing = "good" | "probation" | "rolled back";
export type Standings = ReadonlyMap<string, Standing>;

/**
 * The current good commit and the one before it. When the fault is in the environment, every commit fails, and
 * a longer memory would run ever older code on today's data.
 */
const GOOD_COMMITS_KEPT = 2;

export function readStandings(ledger: Ledger): Standings {
  return standingsOf(ledger.entries({ kind: ["healthy", "rollback"], newestFirst: true }));
}

/** The entries, and so the commits, come newest first. A `healthy` entry without a status counts as passed. */
export function standingsOf(entries: Iterable<Pick<Entry, "kind" | "subject" | "status">>): Standings {
  const standings = new Map<string, Standing>();
  const passed = new Set<string>();
  for (const { kind, subject: commit = "", status } of entries) {
    const standing = kind === "rollback" ? "rolled back" : status === "probation" ? "probation" : "good";
    if (!standings.has(commit)) standings.set(commit, standing);
    if (standing === "good" && passed.add(commit).size === GOOD_COMMITS_KEPT) break;
  }
  return standings;
}

/** Where to go when a commit fails, best first. One whose probation was cut short is better than no agent. */
export function fallbacksFor(failed: string, standings: Standings): string[] {
  const having = (wanted: Standing): string[] =>
    [...standings.keys()].filter((commit) => commit !== failed && standings.get(commit) === wanted);
  return [...having("good"), ...having("probation")];
}

/** The data of a `rollback` entry, whose subject is the commit that failed. */
export interface RollbackData {
  to: string;
  /** The end of what the failed commit printed. Absent when it never ran. */
  output?: string;
}
