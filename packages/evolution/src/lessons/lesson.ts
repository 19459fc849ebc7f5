import { listSome, plural } from "#core";
import type { Setback } from "../patterns/setbacks.js";
import { Phrases } from "../tasks/words.js";
import { quoted } from "../text.js";
import { mayRead } from "../users.js";
import type { Workspace } from "../workspace.js";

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
  /** The message of the last setback, and the files that were refused. */
  message: string;
  files: string[];
  /** Who may read it, where the error may repeat their words. Absent when it is shared. */
  users?: string[];
  /** The landed patch that ended it, and its entry in the ledger. */
  fix: { entry: number; commit: string; reason: string; files: string[] };
}

export interface Lesson extends LessonData {
  id: number;
  /** The lesson in one line. */
  text: string;
}

/** Newest first. The `text` is worded as the workspace's user may read it. */
export function readLessons({ ledger, user }: Workspace): Lesson[] {
  return ledger
    .list<LessonData>({ kind: LESSON })
    .filter(({ data }) => data.version === 1)
    .map(({ id, data }) => ({ id, text: renderLesson(data, user), ...data }))
    .sort((a, b) => b.fix.entry - a.fix.entry);
}

function renderLesson(
  { kind, cause, tool = "", count, fix, users }: LessonData,
  reader: string | undefined,
): string {
  const times = plural(count, "time");
  const problem =
    kind === "refusal" ? `Refused ${times} for ${cause}` : `Failed ${times} with ${quoted(cause)}`;
  const commit = fix.commit.slice(0, 9);
  if (!mayRead(users, reader)) return `The tool ${quoted(tool)} failed ${times}, until ${commit} landed.`;
  const files = fix.files.length > 0 ? `, which changed ${listSome(fix.files)}` : "";
  return `${problem}, until ${commit} landed: ${quoted(fix.reason)}${files}.`;
}

/** How many of the words occur in a lesson's cause, message, files or fix. */
export function countMatchingWords({ cause, message, files, fix }: Lesson, words: readonly string[]): number {
  const phrases = new Phrases([cause, message, ...files, fix.reason, ...fix.files].join(" "));
  return words.filter((word) => phrases.has(word) || (word.length >= 7 && fix.commit.startsWith(word)))
    .length;
}
