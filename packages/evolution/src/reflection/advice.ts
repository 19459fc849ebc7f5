import { groupBy } from "#core";
import { findRule } from "#fitness-gate";
import { countOf } from "../collections.js";
import { adviceOnRollbacks } from "../rollbacks.js";
import { quoted } from "../text.js";
import type { ReflectionInput } from "./gather.js";

const MAX_ADVICE_PER_KIND = 3;

/** Advice for the agent. Each line cites the counts that it rests on. */
export function adviceByRules(
  { setbacks, setbackPatterns, lessons, tasks, rollbacks }: ReflectionInput,
  minCount: number,
): string[] {
  const ended = new Map(lessons.toReversed().map(({ cause, fix }) => [cause, fix.entry]));
  const lastSeen = new Map(setbacks.map(({ cause, id }) => [cause, id]));
  const recurring = [...setbackPatterns]
    .filter(([cause]) => lastSeen.get(cause)! > (ended.get(cause) ?? 0))
    .map(([, { kind, cause, count, message }]) =>
      kind === "refusal"
        ? `The gate refused you ${count} times for ${cause}. ${findRule(cause)?.fix ?? `It last said ${quoted(message)}.`}`
        : `A tool failed ${count} times with ${quoted(cause)}. Find the cause before you call it that way again.`,
    );
  const failingTopics = [...groupBy(tasks, ({ intent, domain }) => `${intent}/${domain}`)]
    .map(([topic, similar]) => ({
      topic,
      count: similar.length,
      failed: countOf(similar, ({ success }) => !success),
    }))
    .filter(({ count, failed }) => count >= minCount && failed * 2 > count)
    .sort((a, b) => b.failed - a.failed)
    .map(
      ({ topic, count, failed }) =>
        `${failed} of ${count} ${topic} tasks failed. Try another way, or ask the person.`,
    );
  return [
    ...adviceOnRollbacks(rollbacks),
    ...recurring.slice(0, MAX_ADVICE_PER_KIND),
    ...failingTopics.slice(0, MAX_ADVICE_PER_KIND),
  ];
}
