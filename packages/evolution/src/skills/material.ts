import { groupBy, unique } from "#core";
import { countOf } from "../collections.js";
import type { TaskPattern } from "../patterns/tasks.js";
import { isDomainWord } from "../tasks/fingerprint.js";
import type { Task } from "../tasks/history.js";
import { needleOf } from "../tasks/words.js";
import { mayRead, readersOf } from "../users.js";

const MAX_TRIGGERS = 8;
const MAX_EXAMPLES = 3;

/** What a draft may quote of a pattern's tasks. */
export interface Material {
  /** The user whose words it holds. Without one, it holds only what everyone may read. */
  user: string | undefined;
  triggers: string[];
  requests: string[];
  /** Every tool that a successful task called, with its most frequent inputs and their fields. */
  tools: { tool: string; inputs: string[]; fields: string[] }[];
}

export function materialOf(
  { domainGuessed, chain }: TaskPattern,
  samples: readonly Task[],
  user: string | undefined,
  enoughUsers: number,
): Material {
  /** The texts that the draft's readers may see, the most frequent first. */
  const quotable = (
    tasks: readonly Task[],
    textsOf: (task: Task) => string[],
    enough = enoughUsers,
  ): string[] => {
    const uses = tasks.flatMap((task) => unique(textsOf(task)).map((text) => ({ text, owner: task.user })));
    return [...groupBy(uses, ({ text }) => text)]
      .filter(([, same]) =>
        mayRead(
          readersOf(
            same.map(({ owner }) => owner),
            enough,
          ),
          user,
        ),
      )
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([text]) => text);
  };
  const good = samples.filter(({ success }) => success);
  const tools = unique([...chain, ...good.flatMap((task) => task.chain)]).map((tool) => {
    const inputsOf = ({ inputs = [] }: Task): string[] =>
      inputs.flatMap(([name, input]) => (name === tool ? input : []));
    // A field that two users' calls have comes from the tool's schema.
    const fields = quotable(good, (task) => inputsOf(task).flatMap(fieldsOf), 2);
    return { tool, inputs: quotable(good, inputsOf).slice(0, MAX_EXAMPLES), fields };
  });
  const allowed = quotable(samples, ({ keywords }) => keywords);
  const triggers = triggersOf(samples, !domainGuessed).filter(
    (word) => isDomainWord(word) || allowed.includes(word),
  );
  return {
    user,
    triggers: triggers.slice(0, MAX_TRIGGERS),
    requests: quotable(good, ({ request }) => [request]).slice(0, MAX_EXAMPLES),
    tools,
  };
}

/** A long input was cut, so its leading keys are read without parsing it. */
function fieldsOf(input: string): string[] {
  return input.startsWith("{") ? Array.from(input.matchAll(/[{,]"(\w+)":/g), ([, name]) => name!) : [];
}

/** The word that gave each task its domain, and the words that most of the tasks share. */
function triggersOf(samples: readonly Task[], hasDomainWords: boolean): string[] {
  const stems = samples.map(({ keywords }) => new Set(keywords.map(needleOf)));
  const isShared = (word: string): boolean =>
    countOf(stems, (own) => own.has(needleOf(word))) * 2 > samples.length;
  const shared = samples.flatMap(({ keywords }) => keywords.filter(isShared));
  const needsOwnWord = hasDomainWords || shared.length === 0;
  const leading = needsOwnWord ? samples.flatMap(({ keywords }) => keywords.slice(0, 1)) : [];
  return [...new Map([...leading, ...shared].map((word) => [needleOf(word), word])).values()];
}
