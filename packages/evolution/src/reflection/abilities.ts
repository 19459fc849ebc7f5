import { countOf } from "../collections.js";
import { patchOutcomes } from "../rollbacks.js";
import { deservesSkill } from "../skills/draft.js";
import type { ReflectionInput } from "./gather.js";
import { distinctPatches } from "./verdict-statistics.js";

export interface Ability {
  name: "perception" | "memory" | "reasoning" | "action" | "growth";
  /** `part` of `whole` in percent, or `null` where the whole is 0. */
  score: number | null;
  part: number;
  whole: number;
  /** Completes "`part` of `whole` ...". */
  measure: string;
}

export function measureAbilities(input: ReflectionInput): Ability[] {
  const { tasks, setbacks, calls, lessons, skills, setbackPatterns } = input;
  const tried = tasks.filter(({ firstCallOk }) => firstCallOk !== undefined);
  const patches = patchOutcomes(distinctPatches(input.verdicts), input.rollbacks);

  const firstLesson = new Map(lessons.map(({ cause, fix }) => [cause, fix.entry]));
  const seen = new Set<string>();
  const novel = countOf(setbacks, ({ id, cause }) => {
    const isKnown = seen.has(cause) || id > (firstLesson.get(cause) ?? Infinity);
    seen.add(cause);
    return !isKnown;
  });

  const routines = input.taskPatterns.filter(({ pattern }) => deservesSkill(pattern));
  const addressed =
    countOf(routines, ({ skill = "" }) => skills.get(skill)?.state === "enabled") +
    countOf(setbackPatterns.keys(), (cause) => firstLesson.has(cause));

  const worked = countOf(tasks, ({ success }) => success) + countOf(patches, Boolean);
  const understood = countOf(tried, ({ firstCallOk }) => firstCallOk === true);
  return [
    ability("perception", understood, tried.length, "tasks began with a tool call that succeeded"),
    ability("memory", novel, setbacks.length, "refusals and errors had a cause not met before"),
    ability("reasoning", worked, tasks.length + patches.length, "tasks and patches succeeded"),
    ability("action", calls.succeeded, calls.ended, "tool calls succeeded"),
    ability(
      "growth",
      addressed,
      routines.length + setbackPatterns.size,
      "patterns have a lesson or an enabled skill",
    ),
  ];
}

function ability(name: Ability["name"], part: number, whole: number, measure: string): Ability {
  return { name, score: whole === 0 ? null : Math.round((100 * part) / whole), part, whole, measure };
}
