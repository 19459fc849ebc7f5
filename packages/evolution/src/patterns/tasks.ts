import { OTHER } from "../tasks/fingerprint.js";
import type { Task } from "../tasks/history.js";
import { isoTime } from "../time.js";
import { groupChains, withoutRepeats, type Variant } from "./chains.js";

const SAMPLES = 8;

export interface TaskPattern {
  kind: "task";
  intent: string;
  domain: string;
  /** The most frequent chain, without its repeats. */
  chain: string[];
  /** Every chain of the pattern, that one first. */
  variants: string[][];
  count: number;
  successes: number;
  meanRounds: number;
  first: string;
  last: string;
  /** The latest of its tasks, newest first. */
  samples: Task[];
}

interface Tally extends Variant {
  successes: number;
  rounds: number;
  first: number;
  samples: Task[];
}

/** Like tasks have one intent, one domain and like chains. Memory follows the variety, not the number. */
export function findTaskPatterns(tasks: Iterable<Task>, leastCount: number): TaskPattern[] {
  const topics = new Map<string, Map<string, Tally>>();
  for (const task of tasks) {
    const [topic, steps] = [topicOf(task), withoutRepeats(task.chain)];
    const tallies = topics.get(topic) ?? topics.set(topic, new Map()).get(topic)!;
    const key = steps.join("\0");
    const tally = tallies.get(key) ?? {
      steps,
      count: 0,
      successes: 0,
      rounds: 0,
      first: task.at,
      samples: [],
    };
    if (tally.count++ === 0) tallies.set(key, tally);
    tally.successes += Number(task.success);
    tally.rounds += task.rounds;
    if (tally.samples.push(task) > SAMPLES) tally.samples.shift();
  }
  return [...topics.values()]
    .flatMap((tallies) => groupChains([...tallies.values()]))
    .filter((group) => sum(group, "count") >= leastCount)
    .map(describe)
    .sort((a, b) => b.count - a.count);
}

/** With no tool and no known domain, only its words tell one task from another. */
function topicOf({ intent, domain, chain, keywords, request }: Task): string {
  const words = domain === OTHER && chain.length === 0 ? (keywords[0] ?? request.toLowerCase()) : "";
  return `${intent} ${domain} ${words}`;
}

function sum(group: readonly Tally[], field: "count" | "successes" | "rounds"): number {
  return group.reduce((total, tally) => total + tally[field], 0);
}

function describe(group: readonly Tally[]): TaskPattern {
  const variants = group.toSorted((a, b) => b.count - a.count).map(({ steps }) => steps);
  const samples = group.flatMap((tally) => tally.samples).sort((a, b) => b.id - a.id);
  const count = sum(group, "count");
  return {
    kind: "task",
    intent: samples[0]!.intent,
    domain: samples[0]!.domain,
    chain: variants[0]!,
    variants,
    count,
    successes: sum(group, "successes"),
    meanRounds: sum(group, "rounds") / count,
    first: isoTime(group.reduce((first, tally) => Math.min(first, tally.first), Infinity)),
    last: isoTime(samples[0]!.at),
    samples: samples.slice(0, SAMPLES),
  };
}
