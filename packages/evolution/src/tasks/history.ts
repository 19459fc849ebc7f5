import type { Entry, Ledger, Query } from "#ledger";
import type { Fingerprint } from "./fingerprint.js";

export const TASK = "task";

export interface TaskData extends Fingerprint {
  version: 1;
  /** Whether the first tool call succeeded, where the ledger holds its result. */
  firstCallOk?: boolean;
  /** The first input of each tool, as an example for a skill. */
  inputs?: [tool: string, input: string][];
}

export interface Task extends TaskData {
  id: number;
  at: number;
}

/** Oldest first unless the query says otherwise. Entries of another version are left out. */
export function* readTasks(ledger: Ledger, query: Query = {}): Generator<Task> {
  for (const entry of ledger.entries<TaskData>({ ...query, kind: TASK })) {
    if (isTask(entry)) yield Object.assign(entry.data, { id: entry.id, at: entry.at });
  }
}

/** One that was pruned in the meantime is left out. */
export function tasksById(ledger: Ledger, ids: readonly number[]): Task[] {
  return ids.flatMap((id) => [...readTasks(ledger, { afterId: id - 1, beforeId: id + 1 })]);
}

function isTask({ data }: Entry<TaskData>): boolean {
  return data.version === 1 && Array.isArray(data.chain) && Array.isArray(data.keywords);
}
