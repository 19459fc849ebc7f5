import { DAY } from "#core";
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
import { readRollbacks, type RolledBackPatch } from "../rollbacks.js";
import { parseSkill } from "../skills/front-matter.js";
import { proposeSkills } from "../skills/propose.js";
import { skillStatus, type SkillStatus } from "../skills/state.js";
import { readSkills } from "../skills/store.js";
import { usageOf, type Usage } from "../skills/usage.js";
import { readNotes, type Note } from "../study/notes.js";
import { readTasks, unseenDomains, type Task } from "../tasks/history.js";
import { readVerdicts, type VerdictEntry } from "../verdicts.js";
import type { Workspace } from "../workspace.js";
import { readScoreHistories, type ScoreHistory } from "./scores.js";
import { sourceStatistics, type SourceStatistics } from "./source-layers.js";

const MAX_LESSONS_FOLLOWED = 20;

/** What the ledger holds for the report's period. */
export interface ReflectionInput {
  since: number;
  until: number;
  tasks: Task[];
  verdicts: VerdictEntry[];
  setbacks: Setback[];
  rollbacks: RolledBackPatch[];
  calls: { ended: number; succeeded: number };
  sources: SourceStatistics;
  scores: ScoreHistory[];
  taskPatterns: { pattern: TaskPattern; skill?: string }[];
  /** By cause. */
  setbackPatterns: Map<string, SetbackPattern>;
  notes: Note[];
  /** This and the next two fields cover the whole ledger, not only the period. */
  lessons: Lesson[];
  skills: Map<string, { state: SkillStatus["state"]; usage?: Usage }>;
  unseenDomains: string[] | null;
  /** For the latest lessons: how often the cause came back, in how many chances. */
  recurrences: { lesson: Lesson; count: number; chances: number }[];
}

/** Reads the ledger for a reflection. On the way it stores new lessons and drafts new skills. */
export async function gather(workspace: Workspace): Promise<ReflectionInput> {
  const { ledger, settings } = workspace;
  const until = ledger.now();
  const since = Math.round(until - settings.reflection.windowDays * DAY);
  const tasks = [...readTasks(ledger, { since })];
  const setbacks = readSetbacks(ledger, { since });
  const patterns = findTaskPatterns(tasks, settings.patternSize);
  const names = proposeSkills(workspace, patterns);
  const lessons = await learn(workspace);
  const skills: ReflectionInput["skills"] = new Map();
  for (const skill of await readSkills(workspace)) {
    const { state } = await skillStatus(workspace, skill);
    const usage =
      state === "enabled" ? usageOf(workspace, skill.name, await parseSkill(skill.content)) : undefined;
    skills.set(skill.name, { state, usage });
  }
  return {
    since,
    until,
    tasks,
    verdicts: [...readVerdicts(ledger, { since })],
    setbacks,
    rollbacks: readRollbacks(ledger, since),
    calls: {
      ended: ledger.count({ kind: "result", since }),
      succeeded: ledger.count({ kind: "result", status: "ok", since }),
    },
    sources: sourceStatistics(ledger, since),
    scores: await readScoreHistories(workspace, since),
    taskPatterns: patterns.map((pattern) => ({ pattern, skill: names.get(pattern) })),
    setbackPatterns: findSetbackPatterns(workspace, setbacks),
    notes: readNotes(ledger, { since }),
    lessons,
    skills,
    unseenDomains: unseenDomains(ledger),
    recurrences: recurrencesOf(workspace, lessons.slice(0, MAX_LESSONS_FOLLOWED)),
  };
}

function recurrencesOf({ ledger }: Workspace, lessons: readonly Lesson[]): ReflectionInput["recurrences"] {
  if (lessons.length === 0) return [];
  const later = readSetbacks(ledger, { afterId: Math.min(...lessons.map(({ fix }) => fix.entry)) });
  return lessons.map((lesson) => ({
    lesson,
    count: countOf(later, ({ id, cause }) => id > lesson.fix.entry && cause === lesson.cause),
    chances: chancesBetween(ledger, lesson.tool, lesson.fix.entry),
  }));
}
