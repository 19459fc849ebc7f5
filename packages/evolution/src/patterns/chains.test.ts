import fc from "fast-check";
import { expect, test } from "vitest";
import { groupChains, withoutRepeats } from "./chains.js";

const groupsOf = (...chains) =>
  groupChains(chains.map((chain) => ({ steps: withoutRepeats(chain.split(" ")), count: 1 }))).length;

test.each([
  ["shell shell read read", "shell read read read", 1],
  ["shell read", "shell read write", 1],
  ["grep read edit", "glob read edit", 1],
  ["edit test edit test", "edit test", 1],
  ["read shell read", "shell read shell read shell", 1],
  ["shell", "read", 2],
  ["shell read", "shell read write test", 2],
  ["a b c d", "a x y d", 2],
])("%s and %s make %i group", (one, other, count) => {
  expect(groupsOf(one, other)).toBe(count);
});

test("any chain belongs with itself plus one step, and grouping loses no chain", () => {
  const chain = fc.array(fc.constantFrom(..."abcde".split("")), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.constantFrom(..."abcdefg".split("")), { minLength: 1 }),
      fc.nat(7),
      (steps, at) => {
        expect(groupsOf(steps.join(" "), steps.toSpliced(at, 0, "z").join(" "))).toBe(1);
      },
    ),
    { seed: 8 },
  );
  fc.assert(
    fc.property(fc.array(chain), (chains) => {
      const variants = chains.map((steps) => ({ steps: withoutRepeats(steps), count: 1 }));
      const grouped = groupChains(variants).flat();
      expect([grouped.length, new Set(grouped).size]).toEqual([variants.length, variants.length]);
    }),
    { seed: 8 },
  );
});
