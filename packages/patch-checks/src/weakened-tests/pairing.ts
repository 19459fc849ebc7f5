import { groupBy } from "#core";
import { matchDeclarations, type Identity, type TestCase } from "#source";

/** `symbol` is its title and `fingerprint` its body. An old test's `file` is where that file is now. */
export interface Test extends TestCase, Identity {}

const LEAST_LIKENESS = 0.5;

/** Pairs each test after the patch with the one it was, across moves, new titles and edits. */
export function pairTests(before: readonly Test[], after: readonly Test[]): Map<Test, Test> {
  const pairs = matchDeclarations(before, after);
  const paired = new Set(pairs.values());
  const unpaired = groupBy(
    after.filter((test) => !pairs.has(test)),
    ({ file }) => file,
  );
  const words = new Map<Test, Set<string>>();
  const wordsOf = (test: Test): Set<string> =>
    words.get(test) ?? words.set(test, new Set(`${test.title} ${test.body}`.match(/\w+/g))).get(test)!;
  const candidates = before
    .filter((old) => !paired.has(old))
    .flatMap((old) =>
      (unpaired.get(old.file) ?? []).map((now) => ({
        old,
        now,
        score: likeness(wordsOf(old), wordsOf(now)),
      })),
    )
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score);
  for (const { old, now } of candidates) {
    if (paired.has(old) || pairs.has(now)) continue;
    pairs.set(now, old);
    paired.add(old);
  }
  return pairs;
}

/** The Dice coefficient: 1 for equal sets, 0 for sets with nothing in common. */
function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size);
}

export function nameOf({ title }: Test): string {
  return title === "" ? "The code outside test blocks" : `"${title}"`;
}
