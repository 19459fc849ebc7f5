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
  offers: Set<string>;
  seeks: Set<string>;
}

/**
 * Groups chains around centres: each member differs from its group's first by repeats and at most one
 * step. Joining every like pair would, step by step, make one group of everything. Likeness is found
 * through hashed keys, so no two chains are ever compared.
 */
export function groupChains<Item extends Variant>(variants: readonly Item[]): Item[][] {
  const letters = new Map<string, string>();
  const spell = (tool: string): string => {
    if (!letters.has(tool)) letters.set(tool, String.fromCharCode(1 + (letters.size % 0xfffe)));
    return letters.get(tool)!;
  };
  const keyed = variants.map((variant) => ({
    variant,
    support: 0,
    ...keysOf(variant.steps.map(spell).join("")),
  }));

  // The chain with the most tasks around it makes the best centre.
  const offered = new Map<string, number>();
  for (const { variant, offers } of keyed) {
    for (const key of offers) offered.set(key, (offered.get(key) ?? 0) + variant.count);
  }
  for (const item of keyed) {
    item.support = item.variant.count;
    for (const key of item.seeks)
      item.support += (offered.get(key) ?? 0) - (item.offers.has(key) ? item.variant.count : 0);
  }
  keyed.sort((a, b) => b.support - a.support || b.variant.count - a.variant.count);

  const groups: Item[][] = [];
  const centres = new Map<string, number>();
  for (const { variant, offers, seeks } of keyed) {
    let home = groups.length;
    for (const key of seeks) home = Math.min(home, centres.get(key) ?? home);
    if (groups[home]?.push(variant)) continue;
    groups.push([variant]);
    for (const key of offers) if (!centres.has(key)) centres.set(key, home);
  }
  return groups;
}

/** `word` has one letter for each step. */
function keysOf(word: string): Keys {
  const whole = withoutLoops(word);
  const keys = { offers: new Set([`=${whole}`]), seeks: new Set([`=${whole}`, `-${whole}`]) };
  // Without its only step, a chain has nothing in common with another.
  for (let at = 0; word.length > 1 && at < word.length; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const shorter = withoutLoops(before + after);
    const replaced = `*${before}${ANY_STEP}${after}`;
    keys.offers.add(`-${shorter}`).add(replaced);
    keys.seeks.add(`=${shorter}`).add(replaced);
  }
  return keys;
}

/** Edit, test, edit, test is a repeat too. */
function withoutLoops(word: string): string {
  return word.replace(/(.)\1+/gs, "$1").replace(/(.{2,4}?)\1+/gs, "$1");
}
