import type { SetbackPattern } from "../patterns/setbacks.js";
import type { Standing } from "../skills/state.js";
import { isoTime } from "../time.js";
import { measureAbilities, type Ability } from "./abilities.js";
import { timelineOf, weighLayers, type Layer, type Timeline } from "./gate.js";
import type { Material } from "./gather.js";

const MOST_PATTERNS = 10;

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
  /** Its latest request. */
  example: string;
  skill?: { name: string; state: Standing["state"] };
}

export interface Assessment {
  since: string;
  until: string;
  read: { tasks: number; calls: number; verdicts: number };
  abilities: Ability[];
  /** `null` where no task was ever recorded. */
  unseenDomains: string[] | null;
  layers: Layer[];
  timeline: Timeline;
  lessons: LessonEffect[];
  routines: Routine[];
  setbacks: SetbackPattern[];
}

/** A lesson is judged once its cause has had `leastCount` chances to come back. */
export function assess(material: Material, leastCount: number): Assessment {
  const { tasks, calls, verdicts, skills, unseenDomains } = material;
  return {
    since: isoTime(material.since),
    until: isoTime(material.until),
    read: { tasks: tasks.length, calls: calls.ended, verdicts: verdicts.length },
    abilities: measureAbilities(material),
    unseenDomains,
    layers: weighLayers(verdicts),
    timeline: timelineOf(verdicts),
    lessons: material.sequels.map(({ lesson, ...after }) => {
      const before = { count: lesson.count, chances: lesson.chances };
      const isRarer = after.count * before.chances < before.count * after.chances;
      const outcome = after.chances < leastCount ? "too early" : isRarer ? "rarer" : "not rarer";
      return { text: lesson.text, before, after, outcome };
    }),
    routines: material.taskPatterns.slice(0, MOST_PATTERNS).map(({ pattern, skill: name = "" }) => {
      const { intent, domain, chain, count, successes, latest } = pattern;
      const state = skills.get(name);
      return {
        intent,
        domain,
        chain,
        count,
        successes,
        example: tasks.findLast(({ id }) => id === latest[0])!.request,
        skill: state && { name, state },
      };
    }),
    setbacks: material.setbackPatterns.slice(0, MOST_PATTERNS),
  };
}
