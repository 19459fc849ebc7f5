import { availableParallelism, freemem, loadavg } from "node:os";
import { MINUTE, plural } from "#core";
import type { EvolutionSettings } from "#fitness-gate";
import type { Entry, Ledger } from "#ledger";
import { NOTES } from "../study/notes.js";
import { TASK } from "../tasks/history.js";
import { readVerdicts } from "../verdicts.js";
import { latestReflection, type Depth } from "./history.js";

type Schedule = EvolutionSettings["reflection"];

/** The reflection that comes next if nothing more happens. */
export interface Due {
  depth: Depth;
  at: number;
  why: string;
}

/** The latest task, tool result, note or verdict that no reflection has read. A verdict on an empty range does not count. */
export function newestUnreadEntry(ledger: Ledger): Entry | undefined {
  const query = { afterId: latestReflection(ledger)?.ref, newestFirst: true };
  const [verdict] = readVerdicts(ledger, query);
  const entries = [
    verdict,
    ledger.latest({ ...query, kind: TASK }),
    ledger.latest({ ...query, kind: "result" }),
    ledger.latest({ ...query, ...NOTES }),
  ];
  return entries.sort((a, b) => (b?.id ?? 0) - (a?.id ?? 0))[0];
}

/** `undefined` when nothing new was recorded. `at` may lie in the past or in the future. */
export function nextDue(ledger: Ledger, schedule: Schedule): Due | undefined {
  const newest = newestUnreadEntry(ledger);
  if (!newest) return undefined;
  const { quickAfterMinutes, quickAfterTasks, idleMinutes, deepEveryTasks, deepEveryNotes } = schedule;
  const last = latestReflection(ledger);

  const afterId = latestReflection(ledger, "deep")?.ref;
  const triggers = [
    { query: { kind: TASK }, limit: deepEveryTasks, noun: "task" },
    { query: NOTES, limit: deepEveryNotes, noun: "note" },
  ];
  for (const { query, limit, noun } of triggers) {
    const lastNeeded = ledger.list({ ...query, afterId, limit })[limit - 1];
    if (!lastNeeded) continue;
    // An entry from a clock that ran ahead must not put it off.
    const at = Math.min(Math.max(lastNeeded.at, last?.at ?? 0), ledger.now());
    return { depth: "deep", at, why: `${plural(limit, noun)} since the last deep reflection` };
  }
  const idle: Due = {
    depth: "quick",
    at: newest.at + idleMinutes * MINUTE,
    why: `${idleMinutes} idle minutes`,
  };
  const tasks = ledger.list({ kind: TASK, afterId: last?.ref, limit: quickAfterTasks });
  if (tasks.length < quickAfterTasks) return idle;
  const at = Math.max((last ?? tasks[0]!).at + quickAfterMinutes * MINUTE, tasks.at(-1)!.at);
  const why = `${quickAfterMinutes} minutes and ${quickAfterTasks} new tasks`;
  return at <= idle.at ? { depth: "quick", at, why } : idle;
}

/** Why the machine is too busy for a reflection; `undefined` when it is not. */
export function resourceShortage({ minFreeMemoryMb, maxLoadPerCpu }: Schedule): string | undefined {
  // Unlike `freemem`, this knows a container's limit.
  const freeMb = Math.floor((process.availableMemory?.() || freemem()) / 2 ** 20);
  if (freeMb < minFreeMemoryMb) return `${freeMb} MB of memory are free, and it needs ${minFreeMemoryMb}`;
  const load = loadavg()[0]! / availableParallelism();
  return load > maxLoadPerCpu ? `the load is ${load.toFixed(1)} a CPU, above ${maxLoadPerCpu}` : undefined;
}
