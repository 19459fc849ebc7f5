import { DAY } from "#core";
import type { Entry, Ledger } from "#ledger";
import type { Workspace } from "../workspace.js";
import type { Coverage } from "./coverage.js";

export const REFLECTION = "reflection";
const MAX_REFLECTIONS_READ = 10;

/** A deep reflection's summary of one user's tasks. Its subject is that user, and its `ref` the last task read. */
export const USER_SUMMARY = "user-summary";
export type SummaryEntry = Entry<{ version: 1; summary: string }>;

export type Depth = "quick" | "deep";

/** Its status is its depth, and its `ref` the last entry that it read. */
export type ReflectionEntry = Entry<{
  version: 1;
  scores: Record<string, number | null>;
  advice: string[];
  /** Only a deep reflection has the fields below. Later quick ones repeat them. */
  modelAdvice?: string[];
  summary?: string;
  /** What the summary chose to study next. */
  nextTopic?: string;
  coverage?: Coverage;
}>;

export function latestReflection(ledger: Ledger, depth?: Depth): ReflectionEntry | undefined {
  const entry = ledger.latest<ReflectionEntry["data"]>({ kind: REFLECTION, status: depth });
  return entry?.data.version === 1 ? entry : undefined;
}

/** The period's latest reflection in which a model drew conclusions. One without a model does not erase them. */
export function latestConclusions({ ledger, settings }: Workspace): ReflectionEntry | undefined {
  const since = Math.round(ledger.now() - settings.reflection.windowDays * DAY);
  const query = { kind: REFLECTION, status: "deep", newestFirst: true, limit: MAX_REFLECTIONS_READ };
  return ledger
    .list<ReflectionEntry["data"]>(query)
    .find(({ at, data }) => at >= since && (data.summary ?? data.nextTopic));
}

export function summariesFor(workspace: Workspace): string[] {
  const { ledger, user } = workspace;
  const own =
    user === undefined
      ? undefined
      : ledger.latest<SummaryEntry["data"]>({ kind: USER_SUMMARY, subject: user });
  return [latestConclusions(workspace), own].flatMap((entry) => entry?.data.summary ?? []);
}
