// Turns the scores of both trees into the samples of one metric.
import { valueOf, type Score } from "../score.js";
import { mean, sum, type Sample } from "./estimate.js";

/** A total may be printed with as few as three digits, and still be the mean or the sum of its cases. */
const PRINTED_PRECISION = 5e-3;

export interface Samples {
  /** All of the judged tree's results, which a limit applies to. */
  whole: Sample;
  /** The results that can be compared. Absent when base has none for this metric. */
  pair?: { base: Sample; head: Sample };
}

export function samplesOf(metric: string, base: readonly Score[], head: readonly Score[]): Samples {
  const whole = sampleOf(metric, head);
  if (base.length === 0 || base.some(({ totals }) => valueOf(totals, metric) === undefined)) return { whole };
  const pair = { base: sampleOf(metric, base), head: whole };
  const shared = sharedCases(metric, [...base, ...head]);
  const areSameCases = base[0]!.caseSet === head[0]!.caseSet;
  if (areSameCases || shared.length === 0 || pair.base.cases.length === 0 || whole.cases.length === 0)
    return { whole, pair };
  // A person changed the cases. Harder ones are no regression, so only those of both trees are compared.
  const weight = caseWeight(metric, head, shared.length)!;
  const narrowed = (scores: readonly Score[]): Sample => {
    const cases = columnsOf(metric, scores, shared, weight);
    return { totals: scores.map((_, run) => sum(cases.map((it) => it[run]!))), cases };
  };
  return { whole, pair: { base: narrowed(base), head: narrowed(head) } };
}

/** How much each case that both trees report has changed, on average. */
export function changesByCase(
  metric: string,
  base: readonly Score[],
  head: readonly Score[],
): [string, number][] {
  const names = sharedCases(metric, [...base, ...head]);
  const [before, after] = [columnsOf(metric, base, names, 1), columnsOf(metric, head, names, 1)];
  return names.map((name, at) => [name, mean(after[at]!) - mean(before[at]!)]);
}

function sampleOf(metric: string, scores: readonly Score[]): Sample {
  const names = sharedCases(metric, scores);
  const weight = caseWeight(metric, scores, names.length);
  return {
    totals: scores.map(({ totals }) => totals[metric]!),
    cases: weight === undefined ? [] : columnsOf(metric, scores, names, weight),
  };
}

/** What one of `count` cases adds to a total that is their mean or their sum. A percentile is neither. */
function caseWeight(metric: string, scores: readonly Score[], count: number): number | undefined {
  const names = sharedCases(metric, scores);
  const totalIs = (combine: typeof sum): boolean =>
    scores.every(({ totals, cases }) => {
      const combined = combine(names.map((name) => cases[name]![metric]!));
      return Math.abs(combined - totals[metric]!) <= PRINTED_PRECISION * Math.abs(combined);
    });
  if (names.length === 0) return undefined;
  return totalIs(mean) ? 1 / count : totalIs(sum) ? 1 : undefined;
}

function sharedCases(metric: string, scores: readonly Score[]): string[] {
  const names = Object.keys(scores[0]!.cases);
  return names.filter((name) => scores.every(({ cases }) => valueOf(cases[name], metric) !== undefined));
}

function columnsOf(metric: string, scores: readonly Score[], names: string[], weight: number): number[][] {
  return names.map((name) => scores.map(({ cases }) => cases[name]![metric]! * weight));
}
