import { countOf } from "../collections.js";
import { chancesBetween, learn } from "../lessons/learn.js";
import type { Lesson } from "../lessons/lesson.js";
import {
  findSetbackPatterns,
  readSetbacks,
  type Setback,
  type SetbackPattern,
} from "../patterns/setbacks.js";
import { findTaskPatterns, type TaskPattern } from "../patterns/tasks.js";
import { proposeSkills } from "../skills/propose.js";
import { standingOf, type Standing } from "../skills/state.js";
import { readSkills } from "../skills/store.js";
import { OTHER } from "../tasks/fingerprint.js";
import { readTasks, TASK, type Task } from "../tasks/history.js";
import { DOMAINS, INTENTS } from "../tasks/vocabulary.js";
import { DAY } from "../time.js";
import { readVerdicts, type VerdictEntry } from "../verdicts.js";
import type { Workspace } from "../workspace.js";

const MOST_LESSONS_FOLLOWED = 20;

/** What the ledger holds for the report's period. */
export interface Material {
  since: number;
  until: number;
  tasks: Task[];
  verdicts: VerdictEntry[];
  setbacks: Setback[];
  calls: { ended: number; succeeded: number };
  taskPatterns: { pattern: TaskPattern; skill?: string }[];
  setbackPatterns: SetbackPattern[];
  /** These three are not bound to the period. */
  lessons: Lesson[];
  skills: Map<string, Standing["state"]>;
  unseenDomains: string[] | null;
  /** For the latest lessons: how often the cause came back, in how many chances. */
  sequels: { lesson: Lesson; count: number; chances: number }[];
}

/** Also stores the lessons and the drafts that the entries have come to hold. */
export async function gather(workspace: Workspace): Promise<Material> {
  const { ledger, settings } = workspace;
  const until = ledger.now();
  const since = Math.round(until - settings.reflection.windowDays * DAY);
  const tasks = [...readTasks(ledger, { since })];
  const setbacks = readSetbacks(ledger, { since });
  const patterns = findTaskPatterns(tasks, settings.patternSize);
  const names = proposeSkills(workspace, patterns);
  const lessons = await learn(workspace);
  const skills: Material["skills"] = new Map();
  for (const skill of await readSkills(workspace)) {
    skills.set(skill.name, (await standingOf(workspace, skill)).state);
  }
  const wasSeen = (domain: string): boolean =>
    [...Object.keys(INTENTS), OTHER].some((intent) =>
      ledger.latest({ kind: TASK, subject: `${intent}/${domain}` }),
    );
  return {
    since,
    until,
    tasks,
    verdicts: [...readVerdicts(ledger, { since })],
    setbacks,
    calls: {
      ended: ledger.count({ kind: "result", since }),
      succeeded: ledger.count({ kind: "result", status: "ok", since }),
    },
    taskPatterns: patterns.map((pattern) => ({ pattern, skill: names.get(pattern) })),
    setbackPatterns: findSetbackPatterns(setbacks, settings.patternSize),
    lessons,
    skills,
    unseenDomains: ledger.latest({ kind: TASK }) ? Object.keys(DOMAINS).filter((it) => !wasSeen(it)) : null,
    sequels: sequelsOf(workspace, lessons.slice(0, MOST_LESSONS_FOLLOWED)),
  };
}

function sequelsOf({ ledger }: Workspace, lessons: readonly Lesson[]): Material["sequels"] {
  if (lessons.length === 0) return [];
  const later = readSetbacks(ledger, { afterId: Math.min(...lessons.map(({ fix }) => fix.entry)) });
  return lessons.map((lesson) => ({
    lesson,
    count: countOf(later, ({ id, cause }) => id > lesson.fix.entry && cause === lesson.cause),
    chances: chancesBetween(ledger, lesson.tool, lesson.fix.entry),
  }));
}
