import type { Entry, Ledger } from "#ledger";
import type { Workspace } from "../workspace.js";
import type { Coverage } from "./coverage.js";

export const REFLECTION = "reflection";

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

export function summariesFor({ ledger, user }: Workspace): string[] {
  const own =
    user === undefined
      ? undefined
      : ledger.latest<SummaryEntry["data"]>({ kind: USER_SUMMARY, subject: user });
  return [latestReflection(ledger, "deep"), own].flatMap((entry) => entry?.data.summary ?? []);
}
