import { unique } from "#core";

/** Only this many steps of a chain are compared, after its repeats are removed. */
const MAX_STEPS = 48;

export function withoutRepeats(chain: readonly string[]): string[] {
  return chain.filter((tool, at) => tool !== chain[at - 1]).slice(0, MAX_STEPS);
}

/** A chain without its repeats, and how many tasks took it. */
export interface Variant {
  steps: string[];
  count: number;
}

/** Two chains are similar when one of the `lookup` keys of one is among the `indexed` keys of the other. */
interface Keys {
  indexed: number[];
  lookup: number[];
}

/**
 * Clusters chains around centres: each member uses the tools of its group's first, with at most one added,
 * left out or replaced. Joining every similar pair instead (single linkage) would merge everything into one group.
 * Similar chains are found by indexing each chain's tools less one, so no pair is ever compared.
 */
export function groupChains<Item extends Variant>(variants: readonly Item[]): Item[][] {
  const [tools, words] = [new Map<string, number>(), new Map<string, number>()];
  const letterFor = (tool: string): string => String.fromCharCode(1 + (intern(tools, tool) % 0xfffe));
  const keyed = variants.map((variant) => {
    const { indexed, lookup } = keysOf(unique(variant.steps).map(letterFor).sort().join(""), words);
    return { variant, indexed, lookup, support: variant.count };
  });

  // The chain that is similar to the most tasks makes the best centre.
  const tasksByKey = new Uint32Array(2 * words.size);
  for (const { variant, indexed } of keyed) for (const key of indexed) tasksByKey[key]! += variant.count;
  for (const item of keyed) {
    for (const key of item.lookup) {
      item.support += tasksByKey[key]! - (item.indexed.includes(key) ? item.variant.count : 0);
    }
  }
  keyed.sort((a, b) => b.support - a.support || b.variant.count - a.variant.count);

  const groups: Item[][] = [];
  const firstGroup = new Uint32Array(tasksByKey.length).fill(variants.length);
  for (const { variant, indexed, lookup } of keyed) {
    const groupIndex = lookup.reduce((least, key) => Math.min(least, firstGroup[key]!), groups.length);
    if (groups[groupIndex]?.push(variant)) continue;
    groups.push([variant]);
    for (const key of indexed) firstGroup[key] = Math.min(firstGroup[key]!, groupIndex);
  }
  return groups;
}

/** Equal for chains that use the same tools. An agent goes back and forth between them in no fixed order. */
export function toolSetOf(chain: readonly string[]): string {
  return JSON.stringify(unique(chain).sort());
}

/** `word` has one letter for each tool, sorted. An even key stands for all of them, an odd one for all but one. */
function keysOf(word: string, words: Map<string, number>): Keys {
  const whole = 2 * intern(words, word);
  const [indexed, lookup] = [[whole], [whole, whole + 1]];
  // Without its only tool, a chain has nothing in common with another.
  for (let at = 0; word.length > 1 && at < word.length; at++) {
    const shorter = 2 * intern(words, word.slice(0, at) + word.slice(at + 1));
    indexed.push(shorter + 1);
    lookup.push(shorter, shorter + 1);
  }
  return { indexed, lookup };
}

function intern(numbers: Map<string, number>, text: string): number {
  return numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
}
