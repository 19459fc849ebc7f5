// Means, variances and Welch's t interval.
import { createRequire } from "node:module";

const { studentt } = createRequire(import.meta.url)("jstat") as {
  studentt: { inv(probability: number, degreesOfFreedom: number): number };
};

/** One metric over the runs of one tree. */
export interface Sample {
  totals: readonly number[];
  /** For each case, what it added to each run's total. Empty when the totals are not made of the cases. */
  cases: readonly (readonly number[])[];
}

export interface Variance {
  variance: number;
  degreesOfFreedom: number;
}

/** `variance` is that of the mean, and `noise` the standard deviation of a single run. */
export interface Estimate extends Variance {
  mean: number;
  noise: number;
}

export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

export const mean = (values: readonly number[]): number => sum(values) / values.length;

/** The most that floating-point arithmetic is taken to add to numbers of this size. */
export const roundingError = (...values: number[]): number => 1e-12 * Math.max(...values.map(Math.abs));

/**
 * Each case that varies is a further measurement of the noise, so cases make a few runs tell more. What the
 * totals vary beyond that is shared by the cases, as a slow machine is, and is known only from the runs.
 */
export function estimate({ totals, cases }: Sample): Estimate {
  const own = addVariances(cases.map(varianceOf));
  const byRun = varianceOf(totals);
  const shared = { ...byRun, variance: Math.max(0, byRun.variance - own.variance) };
  const { variance, degreesOfFreedom } = addVariances([own, shared]);
  return {
    mean: mean(totals),
    noise: Math.sqrt(variance),
    variance: variance / totals.length,
    degreesOfFreedom,
  };
}

/** The variance of a sum or a difference, with the Welch–Satterthwaite degrees of freedom. */
export function addVariances(terms: readonly Variance[]): Variance {
  const variance = sum(terms.map((it) => it.variance));
  if (variance === 0) return { variance, degreesOfFreedom: 1 };
  const weights = terms.map((it) => (it.variance / variance) ** 2 / it.degreesOfFreedom);
  return { variance, degreesOfFreedom: 1 / sum(weights) };
}

/** How far an estimate lies above the truth with no more than this probability. */
export function marginOfError({ variance, degreesOfFreedom }: Variance, probability: number): number {
  return variance === 0 ? 0 : studentt.inv(1 - probability, degreesOfFreedom) * Math.sqrt(variance);
}

/**
 * Whether a sample strays further than the reference does: a one-sided test of Levene's kind. Unlike the
 * F test, it does not take one rare outlier for evidence. The sample is measured from the `best` of the two
 * medians, so a loss adds to its distance and a gain does not.
 */
export function isNoisier(
  sample: Sample,
  reference: Sample,
  probability: number,
  best: (a: number, b: number) => number,
): boolean {
  // Distances are skewed, and their square roots are close to normal.
  const spreadOf = ({ totals }: Sample, centre: number): Estimate =>
    estimate({ totals: totals.map((it) => Math.sqrt(Math.abs(it - centre))), cases: [] });
  const centre = median(reference.totals);
  const spread = spreadOf(sample, best(centre, median(sample.totals)));
  const usual = spreadOf(reference, centre);
  return spread.mean - usual.mean > marginOfError(addVariances([spread, usual]), probability);
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

function varianceOf(values: readonly number[]): Variance {
  const centre = mean(values);
  const degreesOfFreedom = values.length - 1;
  const variance = sum(values.map((it) => (it - centre) ** 2)) / degreesOfFreedom;
  return { variance: Math.sqrt(variance) > roundingError(centre) ? variance : 0, degreesOfFreedom };
}
