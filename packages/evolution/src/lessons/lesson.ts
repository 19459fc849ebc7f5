import { listSome, plural } from "#core";
import type { Ledger } from "#ledger";
import type { Setback } from "../patterns/setbacks.js";
import { Phrases } from "../tasks/words.js";
import { quoted } from "../text.js";

export const LESSON = "lesson";

export interface LessonData {
  version: 1;
  kind: Setback["kind"];
  /** The rule that refused, or the tool with the shape of its error. */
  cause: string;
  tool?: string;
  /** How often it happened, in how many verdicts or calls of the tool, before the fix. */
  count: number;
  chances: number;
  /** What the last one said, and where. */
  message: string;
  files: string[];
  /** The landed patch that ended it, and its entry in the ledger. */
  fix: { entry: number; commit: string; reason: string; files: string[] };
}

export interface Lesson extends LessonData {
  id: number;
  /** The lesson in one line. */
  text: string;
}

/** Newest first. */
export function readLessons(ledger: Ledger): Lesson[] {
  return ledger
    .list<LessonData>({ kind: LESSON })
    .filter(({ data }) => data.version === 1)
    .map(({ id, data }) => ({ id, text: wording(data), ...data }))
    .sort((a, b) => b.fix.entry - a.fix.entry);
}

function wording({ kind, cause, count, fix }: LessonData): string {
  const times = plural(count, "time");
  const trouble =
    kind === "refusal" ? `Refused ${times} for ${cause}` : `Failed ${times} with ${quoted(cause)}`;
  const commit = fix.commit.slice(0, 9);
  const files = fix.files.length > 0 ? `, which changed ${listSome(fix.files)}` : "";
  return `${trouble}, until ${commit} landed: ${quoted(fix.reason)}${files}.`;
}

/** How many of the words a lesson holds, in its cause, its message, its files or its fix. */
export function wordsHeld({ cause, message, files, fix }: Lesson, words: readonly string[]): number {
  const phrases = new Phrases([cause, message, ...files, fix.reason, ...fix.files].join(" "));
  return words.filter((word) => phrases.has(word) || (word.length >= 7 && fix.commit.startsWith(word)))
    .length;
}
