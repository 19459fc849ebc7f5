import { expect, test } from "vitest";
import { fitnessKeys } from "./policy.js";
import { comparisonFindings } from "./report.js";
import { runRounds } from "./rounds.js";
import { parseScore } from "./score.js";

/** Each tree prints its list of results over and over. */
async function judge(metrics, base, head, { cached, ...rest } = {}) {
  const fitness = fitnessKeys.fitness.parse({ command: "x", metrics, ...rest });
  const scoreOf = (printed) => parseScore(JSON.stringify(printed), Object.keys(metrics));
  const cycle =
    (results, at = 0) =>
    async () => ({ score: scoreOf(results[at++ % results.length]) });
  const rounds = await runRounds({
    ...fitness,
    runBase: cycle(base),
    runHead: cycle(head),
    cached: cached && scoreOf(cached),
  });
  const context = { fitness, rounds: rounds.head.length, changes: [] };
  const findings = rounds.result.comparisons?.flatMap((it) => comparisonFindings(it, context));
  return {
    ...rounds,
    count: rounds.head.length,
    found: findings?.map((it) => `${it.rule} ${it.severity}`).join(),
  };
}
const m = (...values) => values.map((it) => ({ m: it }));
const REGRESSED = "fitness-regressed reject";

test.each([
  [{ better: "higher" }, 0.9, 0.9, ""],
  [{ better: "higher" }, 0.9, 0.899999, REGRESSED],
  [{ better: "higher" }, 0.1 + 0.2, 0.3, ""],
  [{ better: "lower" }, 5, 4, ""],
  [{ better: "lower" }, 0, 1e-9, REGRESSED],
  [{ better: "higher", tolerance: 0.02 }, 0.9, 0.88, ""],
  [{ better: "higher", tolerance: 0.02 }, 0.9, 0.8799, REGRESSED],
  [{ better: "lower", tolerance: "25%" }, 4, 5, ""],
  [{ better: "lower", tolerance: "25%" }, 4, 5.01, REGRESSED],
  [{ better: "higher", tolerance: "25%" }, -4, -5, ""],
  [{ better: "higher", tolerance: 1, limit: 0.8 }, 0.9, 0.8, ""],
  [{ better: "higher", tolerance: 1, limit: 0.8 }, 0.9, 0.79, REGRESSED],
  [{ better: "lower", limit: 3 }, 5, 4, REGRESSED],
])("a deterministic %j from %d to %d is decided in three rounds", async (metric, base, head, found) => {
  expect(await judge({ m: metric }, m(base), m(head))).toMatchObject({ found, count: 3 });
});

test("a deterministic loss blocks at once beside a noisy metric", async () => {
  const metrics = {
    m: { better: "higher", tolerance: 0.02, limit: 0.8 },
    seconds: { better: "lower", tolerance: "25%" },
  };
  const runs = (value) => [1, 1.1, 0.95].map((seconds) => ({ m: value, seconds }));
  const { found, count } = await judge(metrics, runs(0.9), runs(0.85));
  expect([found, count]).toEqual([REGRESSED, 3]);
});

test("noise that the patch adds to a steady score needs a person, unless it is clearly better", async () => {
  const metrics = { m: { better: "higher" } };
  expect((await judge(metrics, m(1), m(9, -9, 5, -5))).found).toBe("fitness-inconclusive review");
  expect((await judge(metrics, m(1), m(5, 6, 7))).found).toBe("");
});

test("a cached score is given up as soon as the patch's varies", async () => {
  const rounds = await judge({ m: { better: "higher" } }, m(1, 0.9), m(0.9, 1), { cached: { m: 1 } });
  expect(rounds).toMatchObject({ usedCache: false, found: "", base: { length: rounds.count } });
});

test.each(['{"m":null}', '{"m":"1"}', '{"m":1e999}', '{"m":1e200}', '{"M":1}'])(
  "%s holds no score",
  (line) => {
    expect(parseScore(line, ["m", "constructor"]).totals).toEqual({});
  },
);

test.each(["", "[1]", '{"m":NaN}', '{"m":1}\ndone', '{"m":1,"cases":[]}'])("%j is unreadable", (output) => {
  expect(parseScore(output, ["m"])).toBeUndefined();
});

test("a score line counts even when other output ran into it", () => {
  expect(parseScore('log\r\nx{"m":0}\r\n{"m":1}\r\n', ["m"])).toMatchObject({
    totals: { m: 1 },
    earlierScores: 1,
  });
});
