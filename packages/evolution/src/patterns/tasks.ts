import { domainOfTools, OTHER } from "../tasks/fingerprint.js";
import { groupingOf, type Task } from "../tasks/history.js";
import { isoTime } from "../time.js";
import { groupChains, withoutRepeats, type Variant } from "./chains.js";
import { joinSmallGroups, type Group } from "./join.js";

const SAMPLES = 8;

export interface TaskPattern {
  kind: "task";
  intent: string;
  domain: string;
  /** Set when no word named the domain, and the tools suggested it. */
  domainGuessed?: true;
  /** The most frequent chain, without its repeats. */
  chain: string[];
  /** Every chain of the pattern, that one first. */
  variants: string[][];
  count: number;
  successes: number;
  meanRounds: number;
  first: string;
  last: string;
  /** The entries of its latest tasks, newest first. */
  latest: number[];
}

/** Holds no reference to a task, so that each can be garbage-collected as soon as it is counted. */
interface Tally extends Variant {
  successes: number;
  rounds: number;
  first: number;
  last: number;
  latest: number[];
}

interface Topic {
  intent: string;
  domain: string;
  /** By chain, as JSON. Keeping the steps too would triple what the garbage collector has to move. */
  tallies: Map<string, Omit<Tally, "steps">>;
}

/**
 * Groups tasks with the same intent and domain, and similar tool chains. Memory grows with the number of
 * distinct chains, not of tasks.
 */
export function findTaskPatterns(tasks: Iterable<Task>, minCount: number): TaskPattern[] {
  const topics = new Map<string, Topic>();
  for (const task of tasks) {
    const { id, at } = task;
    const { intent, domain, word = "", chain } = groupingOf(task);
    const name = `${intent} ${domain} ${word}`;
    if (!topics.has(name)) topics.set(name, { intent, domain, tallies: new Map() });
    const { tallies } = topics.get(name)!;
    const key = JSON.stringify(withoutRepeats(chain));
    const tally = tallies.get(key);
    const [successes, rounds] = [Number(task.success), task.rounds];
    if (!tally) {
      tallies.set(key, { count: 1, successes, rounds, first: at, last: at, latest: [id] });
      continue;
    }
    tally.count++;
    tally.successes += successes;
    tally.rounds += rounds;
    tally.last = at;
    if (tally.latest.push(id) > SAMPLES) tally.latest.shift();
  }
  const groups = [...topics.values()].flatMap(({ intent, domain, tallies }) => {
    const variants = Array.from(tallies, ([key, tally]) => ({
      steps: JSON.parse(key) as string[],
      ...tally,
    }));
    return groupChains(variants).map((members) => ({
      intent,
      domain,
      members,
      count: sum(members, "count"),
    }));
  });
  return joinSmallGroups(groups, minCount)
    .filter(({ count }) => count >= minCount)
    .map(describe)
    .sort((a, b) => b.count - a.count);
}

function sum(group: readonly Tally[], field: "count" | "successes" | "rounds"): number {
  return group.reduce((total, tally) => total + tally[field], 0);
}

function describe({ intent, domain, members: group, count }: Group<Tally>): TaskPattern {
  const variants = group.toSorted((a, b) => b.count - a.count).map(({ steps }) => steps);
  const latest = group.flatMap((tally) => tally.latest).sort((a, b) => b - a);
  return {
    kind: "task",
    intent,
    ...(domain === OTHER ? { domain: domainOfTools(variants[0]!), domainGuessed: true } : { domain }),
    chain: variants[0]!,
    variants,
    count,
    successes: sum(group, "successes"),
    meanRounds: sum(group, "rounds") / count,
    first: isoTime(group.reduce((first, tally) => Math.min(first, tally.first), Infinity)),
    last: isoTime(group.reduce((last, tally) => Math.max(last, tally.last), 0)),
    latest: latest.slice(0, SAMPLES),
  };
}
