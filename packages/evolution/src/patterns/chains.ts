/** Steps past this many, once repeats are gone, are not compared. */
const MOST_STEPS = 48;
const ANY_STEP = "\0";

export function withoutRepeats(chain: readonly string[]): string[] {
  return chain.filter((tool, at) => tool !== chain[at - 1]).slice(0, MOST_STEPS);
}

/** A chain without its repeats, and how many tasks took it. */
export interface Variant {
  steps: string[];
  count: number;
}

/** Two chains are alike when one `offers` a key that the other `seeks`. */
interface Keys {
  offers: number[];
  seeks: number[];
}

/**
 * Groups chains around centres: each member differs from its group's first by repeats and at most one
 * step. Joining every like pair would, step by step, make one group of everything. Likeness is found
 * through numbered keys, so no two chains are ever compared.
 */
export function groupChains<Item extends Variant>(variants: readonly Item[]): Item[][] {
  const [tools, words] = [new Map<string, number>(), new Map<string, number>()];
  const spell = (tool: string): string => String.fromCharCode(1 + (numberOf(tools, tool) % 0xfffe));
  const keyed = variants.map((variant) => {
    const { offers, seeks } = keysOf(variant.steps.map(spell).join(""), words);
    return { variant, offers, seeks, support: variant.count };
  });

  // The chain with the most tasks around it makes the best centre.
  const offered = new Uint32Array(2 * words.size);
  for (const { variant, offers } of keyed) for (const key of offers) offered[key]! += variant.count;
  for (const item of keyed) {
    for (const key of item.seeks) {
      item.support += offered[key]! - (item.offers.includes(key) ? item.variant.count : 0);
    }
  }
  keyed.sort((a, b) => b.support - a.support || b.variant.count - a.variant.count);

  const groups: Item[][] = [];
  const firstGroup = new Uint32Array(offered.length).fill(variants.length);
  for (const { variant, offers, seeks } of keyed) {
    const home = seeks.reduce((least, key) => Math.min(least, firstGroup[key]!), groups.length);
    if (groups[home]?.push(variant)) continue;
    groups.push([variant]);
    for (const key of offers) firstGroup[key] = Math.min(firstGroup[key]!, home);
  }
  return groups;
}

/** `word` has one letter for each step. An even key stands for a whole chain, an odd one for a shortened one. */
function keysOf(word: string, words: Map<string, number>): Keys {
  const whole = 2 * numberOf(words, withoutLoops(word));
  const [offers, seeks] = [[whole], [whole, whole + 1]];
  // Without its only step, a chain has nothing in common with another.
  for (let at = 0; word.length > 1 && at < word.length; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const shorter = 2 * numberOf(words, withoutLoops(before + after));
    const replaced = 2 * numberOf(words, before + ANY_STEP + after);
    if (!offers.includes(shorter + 1)) offers.push(shorter + 1);
    if (!seeks.includes(shorter)) seeks.push(shorter);
    offers.push(replaced);
    seeks.push(replaced);
  }
  return { offers, seeks };
}

function numberOf(numbers: Map<string, number>, text: string): number {
  return numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
}

/** Edit, test, edit, test is a repeat too. */
function withoutLoops(word: string): string {
  return word.replace(/(.)\1+/gs, "$1").replace(/(.{2,4}?)\1+/gs, "$1");
}
