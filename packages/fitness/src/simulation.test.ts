// The error rates of the whole procedure, on seeded scores whose truth is known.
import { describe, expect, test } from "vitest";
import { fitnessKeys } from "./policy.js";
import { runRounds } from "./rounds.js";
import { outcomesOf } from "./statistics/compare.js";

const PATCHES = Number(process.env.FITNESS_PATCHES ?? 200);
let state;
const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const total = (m) => ({ totals: { m }, cases: {} });
const ofCases = (values) => ({
  totals: { m: values.reduce((a, b) => a + b) / values.length },
  cases: Object.fromEntries(values.map((m, at) => [at, { m }])),
});
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** Each gives one run of an agent that is worse by `loss` standard deviations of a run. */
const SCORES = {
  normal: (loss) => total(0.8 + 0.03 * (normal() - loss)),
  "skewed, as times are": (loss) => total(10 + Math.log(uniform()) - loss),
  "30 cases that pass or fail": (loss) => ofCases(times(30, () => Number(uniform() < 0.7 - loss * 0.0837))),
  "the total of those alone": (loss) => ({ ...SCORES["30 cases that pass or fail"](loss), cases: {} }),
  "one flaky case in 10": (loss) =>
    ofCases(times(10, (at) => (at ? 1 - loss / 30 : Number(uniform() < 0.9)))),
  "cases that share their noise": (loss) => {
    const shared = 0.9 * normal();
    return ofCases(times(10, () => shared + 1.378 * normal() - loss));
  },
  "a tossed coin": (loss) => total(Number(uniform() < 0.5) - loss / 2),
};

async function simulate({ repeats, base, head, metrics = { m: { better: "higher" } } }) {
  state = Number(process.env.FITNESS_SEED ?? 20240229);
  const settings = fitnessKeys.fitness.parse({ command: "x", metrics, repeats });
  const run = (make) => async () => ({ score: { ...make(), caseSet: "", earlierScores: 0 } });
  let [blocked, rounds] = [0, 0];
  for (let patch = 0; patch < PATCHES; patch++) {
    const { result, head: runs } = await runRounds({ ...settings, runBase: run(base), runHead: run(head) });
    const blocks = (it) =>
      outcomesOf(it).includes("failed") || (outcomesOf(it).includes("open") && it.versusBase.isNoisier);
    blocked += Number(result.comparisons.some(blocks));
    rounds += runs.length;
  }
  if (process.env.FITNESS_PATCHES)
    process.stdout.write(
      `${expect.getState().currentTestName}: ${((100 * blocked) / PATCHES).toFixed(1)}% in ${(rounds / PATCHES).toFixed(1)} rounds\n`,
    );
  return blocked / PATCHES;
}

describe.each([1, 3])("with repeats %i", (repeats) => {
  test.each(Object.entries(SCORES))("%s", async (_name, score) => {
    const base = () => score(0);
    expect(await simulate({ repeats, base, head: base })).toBeLessThanOrEqual(0.05);
    expect(await simulate({ repeats, base, head: () => score(-1) })).toBeLessThanOrEqual(0.03);
    expect(await simulate({ repeats, base, head: () => score(3) })).toBeGreaterThanOrEqual(0.95);
  });

  test.each(["normal", "a tossed coin"])("five metrics, each %s, of which one gets worse", async (name) => {
    const metrics = Object.fromEntries(times(5, (at) => [`m${at}`, { better: "higher" }]));
    const run = (loss) => () => ({
      totals: Object.fromEntries(times(5, (at) => [`m${at}`, SCORES[name](at ? 0 : loss).totals.m])),
      cases: {},
    });
    expect(await simulate({ repeats, metrics, base: run(0), head: run(0) })).toBeLessThanOrEqual(0.05);
    expect(await simulate({ repeats, metrics, base: run(0), head: run(3) })).toBeGreaterThanOrEqual(0.95);
  });

  test("a tolerance and a limit", async () => {
    const metrics = { m: { better: "higher", tolerance: 0.02, limit: 0.7 } };
    const base = () => SCORES.normal(0);
    expect(await simulate({ repeats, metrics, base, head: base })).toBeLessThanOrEqual(0.05);
    expect(await simulate({ repeats, metrics, base, head: () => SCORES.normal(3) })).toBeGreaterThanOrEqual(
      0.95,
    );
  });

  test.each([3, 10, 100])("a worse agent that hides in %i times the noise", async (factor) => {
    const [base, head] = [() => total(normal()), () => total(factor * normal() - 3)];
    expect(await simulate({ repeats, base, head })).toBeGreaterThanOrEqual(0.9);
  });
});
