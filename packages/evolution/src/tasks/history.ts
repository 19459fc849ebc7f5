import type { Entry, Ledger, Query } from "#ledger";
import { OTHER, type Fingerprint } from "./fingerprint.js";
import { DOMAINS, INTENTS } from "./vocabulary.js";

export const TASK = "task";
const RECENT_TASKS = 200;

/** What decides a task's pattern. The intent and the domain are `other` where they were guessed. */
export interface Grouping {
  intent: string;
  domain: string;
  /** With no tool and no known domain, only a word tells one task from another. */
  word?: string;
  chain: string[];
}

export interface TaskData extends Fingerprint {
  version: 1;
  /** Whether the first tool call succeeded, where the ledger holds its result. */
  firstCallOk?: boolean;
  /** The first few inputs of each tool, as examples for a skill. */
  inputs?: [tool: string, input: string][];
  user?: string;
  /** Where no word named the domain, or neither of the two, so that a default or the tools stand in. */
  guessed?: "domain" | "both";
  /** Set when a model found that it means the same as an earlier task: how that one is grouped. */
  like?: Grouping;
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

/** The latest tasks of all users, oldest first. Every turn reads them, so their number is bounded. */
export function recentTasks(ledger: Ledger): Task[] {
  return [...readTasks(ledger, { newestFirst: true, limit: RECENT_TASKS })].reverse();
}

export function groupingOf(task: TaskData): Grouping {
  if (task.like) return task.like;
  const { chain, guessed, keywords, request } = task;
  const [intent, domain] = [guessed === "both" ? OTHER : task.intent, guessed ? OTHER : task.domain];
  const word = domain === OTHER && chain.length === 0 ? (keywords[0] ?? request.toLowerCase()) : undefined;
  return { intent, domain, word, chain };
}

/** The domains of which the ledger holds no task; `null` where it holds none at all. */
export function unseenDomains(ledger: Ledger): string[] | null {
  const intents = [...Object.keys(INTENTS), OTHER];
  const wasSeen = (domain: string): boolean =>
    intents.some((intent) => ledger.latest({ kind: TASK, subject: `${intent}/${domain}` }));
  return ledger.latest({ kind: TASK }) ? Object.keys(DOMAINS).filter((it) => !wasSeen(it)) : null;
}

/** One that was pruned in the meantime is left out. */
export function tasksById(ledger: Ledger, ids: readonly number[]): Task[] {
  return ids.flatMap((id) => [...readTasks(ledger, { afterId: id - 1, beforeId: id + 1 })]);
}

function isTask({ data }: Entry<TaskData>): boolean {
  return data.version === 1 && Array.isArray(data.chain) && Array.isArray(data.keywords);
}
