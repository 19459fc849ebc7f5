// The sequential test: what the runs so far show about each metric. docs/fitness.md gives the method.
import type { Metric } from "../policy.js";
import type { Score } from "../score.js";
import {
  addVariances,
  estimate,
  isNoisier,
  marginOfError,
  roundingError,
  type Estimate,
} from "./estimate.js";
import type { Variance } from "./estimate.js";
import { samplesOf, type Samples } from "./samples.js";

/** The most rounds that follow the policy's `repeats` while the evidence is open. */
export const EXTRA_ROUNDS = 12;

/** An unchanged agent may be blocked in 5% of patches. These are the shares of the kinds of evidence. */
const FALSE_BLOCKS = { constant: 0.032, noisy: 0.014, noisier: 0.004 };

/** The chance, in each round, of ruling out a regression that is there. */
const FALSE_PASS = 0.025;

/** The regression that a pass rules out, in standard deviations of a run on base. */
const DETECTED = 3;

/** The measured loss beyond the tolerance that ends the rounds with a pass, in the same unit. */
const NEGLIGIBLE = 0.5;

/** `open`: the runs so far neither show a regression nor rule one out. */
type Outcome = "failed" | "passed" | "open";

/** `low` and `high` bound the 95% confidence interval. */
export interface Interval {
  mean: number;
  low: number;
  high: number;
}

export interface Comparison {
  metric: string;
  score: Interval;
  limit?: { outcome: Outcome };
  /** Absent when base has no score for this metric. `change` is the judged tree's score minus base's. */
  versusBase?: { outcome: Outcome; base: number; change: Interval; isNoisier: boolean };
}

/** What counts as evidence in this round. */
interface Standard {
  /** The chance of a false block that one test may take. */
  level: number;
  /** Whether a score that has not varied yet is taken to be exact. */
  trustsConstant: boolean;
  /** The same chance, for the test of whether the patch adds noise. */
  noiseLevel: number;
}

/** `base` is empty, or holds as many runs as `head`: two or more. */
export function compareScores(
  metrics: Readonly<Record<string, Metric>>,
  base: readonly Score[],
  head: readonly Score[],
  { previous, isLast }: { previous: readonly Comparison[]; isLast: boolean },
): Comparison[] {
  const all = Object.entries(metrics).map(([name, metric]) => ({
    name,
    metric,
    ...samplesOf(name, base, head),
  }));
  const tests = all.length + all.filter(({ metric }) => metric.limit !== undefined).length;
  const varied = all.filter(({ whole, pair }) =>
    [whole, pair?.base].some((it) => it && estimate(it).noise > 0),
  );
  const standard = {
    // The Bonferroni correction, for every test in every round. The last round knows most, and gets half.
    level: FALSE_BLOCKS.noisy / tests / 2 / (isLast ? 1 : EXTRA_ROUNDS),
    noiseLevel: FALSE_BLOCKS.noisier / all.length,
    // A tossed coin gives n heads on base and n tails on the patch once in 4^n. A metric that has varied
    // might have done so too, and counts as one more coin.
    trustsConstant: (varied.length + 1) / 4 ** head.length <= FALSE_BLOCKS.constant,
  };
  return all.map(({ name, metric, ...samples }, at) => {
    const comparison = { metric: name, ...compare(metric, samples, standard) };
    // A test that has passed is not opened again while the others run, though it can still fail.
    for (const kind of ["limit", "versusBase"] as const) {
      const test = comparison[kind];
      if (test?.outcome === "open" && previous[at]?.[kind]?.outcome === "passed") test.outcome = "passed";
    }
    return comparison;
  });
}

export function outcomesOf({ limit, versusBase }: Comparison): Outcome[] {
  return [limit, versusBase].flatMap((it) => it?.outcome ?? []);
}

function compare(metric: Metric, { whole, pair }: Samples, standard: Standard): Omit<Comparison, "metric"> {
  const score = estimate(whole);
  const base = pair && estimate(pair.base);
  const limit =
    metric.limit === undefined ? undefined : testLimit(metric, metric.limit, score, base, standard);
  const alone = { score: intervalOf(score.mean, score), ...(limit && { limit: { outcome: limit } }) };
  if (!base) return alone;
  const head = estimate(pair.head);
  const versusBase = {
    outcome: testChange(metric, base, head, standard),
    base: base.mean,
    change: intervalOf(head.mean - base.mean, addVariances([base, head])),
    isNoisier: isNoisier(
      pair.head,
      pair.base,
      standard.noiseLevel,
      metric.better === "higher" ? Math.max : Math.min,
    ),
  };
  return { ...alone, versusBase };
}

function testChange(metric: Metric, base: Estimate, head: Estimate, standard: Standard): Outcome {
  const { tolerance } = metric;
  const allowed =
    typeof tolerance === "number" ? tolerance : (parseFloat(tolerance) / 100) * Math.abs(base.mean);
  const excess = lossOf(metric, base.mean, head.mean) - allowed;
  const error = addVariances([base, head]);
  if (isEvidence(excess, error, standard)) return "failed";
  // A few runs often overstate the noise, and a real loss would then pass for it. More runs will tell.
  if (excess > NEGLIGIBLE * base.noise) return "open";
  // The bar is set by base's noise alone, so a patch that adds noise only makes it harder to reach.
  // Half of it remains beyond any tolerance, or a score just at the tolerance could never be settled.
  const bar = Math.max(DETECTED * base.noise - allowed, (DETECTED / 2) * base.noise);
  // A patch could try its luck in every round, so one that looks twice as noisy is held to the stricter level.
  const level = head.noise > 2 * base.noise ? standard.level : FALSE_PASS;
  return excess + marginOfError(error, level) <= bar ? "passed" : "open";
}

function testLimit(
  metric: Metric,
  limit: number,
  head: Estimate,
  base: Estimate | undefined,
  standard: Standard,
): Outcome {
  const excess = lossOf(metric, limit, head.mean);
  // A few equal results of a score that is known to vary are luck, not precision.
  if (isEvidence(excess, head.noise === 0 && base ? base : head, standard)) return "failed";
  const bar = DETECTED * (base ?? head).noise;
  return excess <= 0 && excess + marginOfError(head, FALSE_PASS) <= bar ? "passed" : "open";
}

function isEvidence(excess: number, error: Variance, { level, trustsConstant }: Standard): boolean {
  return excess > marginOfError(error, level) && (error.variance > 0 || trustsConstant);
}

/** How much worse `to` is than `from`. In floating point, 0.9 - 0.88 is a little more than 0.02. */
function lossOf({ better }: Metric, from: number, to: number): number {
  return (better === "higher" ? from - to : to - from) - roundingError(from, to);
}

function intervalOf(mean: number, error: Variance): Interval {
  const margin = marginOfError(error, 0.025);
  return { mean, low: mean - margin, high: mean + margin };
}
