import { readTasks, TASK } from "../tasks/history.js";
import type { Workspace } from "../workspace.js";
import { findSetbackPatterns, readSetbacks, type SetbackPattern } from "./setbacks.js";
import { findTaskPatterns, type TaskPattern } from "./tasks.js";

export interface Patterns {
  /** How many tasks, and how many refusals and tool errors, were read. */
  read: { tasks: number; setbacks: number };
  tasks: TaskPattern[];
  setbacks: SetbackPattern[];
}

/** Computed from the ledger on every call, so no background job has to have run. */
export function findPatterns(workspace: Workspace, since?: number): Patterns {
  const { ledger, settings } = workspace;
  const setbacks = readSetbacks(ledger, { since });
  return {
    read: { tasks: ledger.count({ kind: TASK, since }), setbacks: setbacks.length },
    tasks: findTaskPatterns(readTasks(ledger, { since }), settings.patternSize),
    setbacks: [...findSetbackPatterns(workspace, setbacks).values()],
  };
}
