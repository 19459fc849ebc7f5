import type { SetbackPattern } from "../patterns/setbacks.js";
import type { SkillStatus } from "../skills/state.js";
import type { Usage } from "../skills/usage.js";
import { isoTime } from "../time.js";
import { exampleOf } from "../users.js";
import { measureAbilities, type Ability } from "./abilities.js";
import { timelineOf, statisticsByCheck, type CheckStatistics, type Timeline } from "./verdict-statistics.js";
import type { ReflectionInput } from "./gather.js";
import type { ScoreHistory } from "./scores.js";
import type { SourceStatistics } from "./source-layers.js";

const MAX_PATTERNS = 10;

interface Rate {
  count: number;
  chances: number;
}

export interface LessonEffect {
  text: string;
  /** How often its cause came up, in how many verdicts or calls of the tool. */
  before: Rate;
  after: Rate;
  outcome: "rarer" | "not rarer" | "too early";
}

export interface Routine {
  intent: string;
  domain: string;
  chain: string[];
  count: number;
  successes: number;
  /** Its latest shared request. */
  example: string;
  skill?: { name: string; state: SkillStatus["state"] };
}

export interface Assessment {
  since: string;
  until: string;
  read: { tasks: number; calls: number; verdicts: number; notes: number };
  abilities: Ability[];
  /** `null` where no task was ever recorded. */
  unseenDomains: string[] | null;
  layers: CheckStatistics[];
  sources: SourceStatistics;
  timeline: Timeline;
  scores: ScoreHistory[];
  lessons: LessonEffect[];
  routines: Routine[];
  setbacks: SetbackPattern[];
  /** The enabled skills. */
  skills: ({ name: string } & Usage)[];
}

/** A lesson is judged once its cause has had `minCount` chances to come back. */
export function assess(input: ReflectionInput, minCount: number): Assessment {
  const { tasks, calls, verdicts, skills, unseenDomains } = input;
  return {
    since: isoTime(input.since),
    until: isoTime(input.until),
    read: { tasks: tasks.length, calls: calls.ended, verdicts: verdicts.length, notes: input.notes.length },
    abilities: measureAbilities(input),
    unseenDomains,
    layers: statisticsByCheck(verdicts),
    sources: input.sources,
    timeline: timelineOf(verdicts),
    scores: input.scores,
    lessons: input.recurrences.map(({ lesson, ...after }) => {
      const before = { count: lesson.count, chances: lesson.chances };
      const isRarer = after.count * before.chances < before.count * after.chances;
      const outcome = after.chances < minCount ? "too early" : isRarer ? "rarer" : "not rarer";
      return { text: lesson.text, before, after, outcome };
    }),
    routines: input.taskPatterns.slice(0, MAX_PATTERNS).map(({ pattern, skill: name = "" }) => {
      const { intent, domain, chain, count, successes, latest } = pattern;
      const state = skills.get(name)?.state;
      return {
        intent,
        domain,
        chain,
        count,
        successes,
        example: exampleOf(tasks.filter(({ id }) => latest.includes(id)).reverse(), undefined),
        skill: state && { name, state },
      };
    }),
    setbacks: [...input.setbackPatterns.values()].slice(0, MAX_PATTERNS),
    skills: [...skills].flatMap(([name, { usage }]) => (usage ? { name, ...usage } : [])),
  };
}
