// Words the outcome of the rounds. No input or output.
import { listSome, plural, type Finding } from "#core";
import type { FitnessSettings } from "./policy.js";
import type { Failure } from "./rounds.js";
import { createFinding, RULES } from "./rules.js";
import type { Comparison, Interval } from "./statistics/compare.js";

/** A metric's totals, as the report and the ledger hold them. */
export interface MetricScore {
  metric: string;
  better: "higher" | "lower";
  /** The judged tree's mean. */
  score: number;
  /** These two are absent when base has no score. `change` is the score minus base's. */
  base?: number;
  change?: Interval;
}

export function scoreOf(
  { metric, score, versusBase }: Comparison,
  { metrics }: FitnessSettings,
): MetricScore {
  const own = { metric, better: metrics[metric]!.better, score: round(score.mean) };
  if (!versusBase) return own;
  const { mean, low, high } = versusBase.change;
  return {
    ...own,
    base: round(versusBase.base),
    change: { mean: round(mean), low: round(low), high: round(high) },
  };
}

export function describeScore({ metric, score, versusBase }: Comparison): string {
  if (!versusBase) return `${metric} ${round(score.mean)}${describeInterval(score)}`;
  const { base, change } = versusBase;
  const difference =
    round(change.mean) === 0 && change.low === change.high ? "" : ` (${describeChange(change)})`;
  return `${metric} ${round(base)} -> ${round(score.mean)}${difference}`;
}

export interface FindingContext {
  fitness: FitnessSettings;
  rounds: number;
  /** How much each case has changed. Empty where the cases may not be shown. */
  changes: readonly [name: string, change: number][];
}

export function comparisonFindings(comparison: Comparison, context: FindingContext): Finding[] {
  const { metric: symbol, score, limit, versusBase } = comparison;
  const { fitness, rounds } = context;
  const settings = fitness.metrics[symbol]!;
  const sign = settings.better === "higher" ? 1 : -1;
  const worse = context.changes.filter(([, it]) => sign * it < 0).sort((a, b) => sign * (a[1] - b[1]));
  const evidence = { ...scoreOf(comparison, fitness), ...settings, rounds };
  const measured = `${describeScore(comparison)}, over ${plural(rounds, "round")}.`;

  const reasons = [
    versusBase?.outcome === "failed" &&
      `It is worse than base by more than its tolerance of ${settings.tolerance}.`,
    limit?.outcome === "failed" && `It is past its limit of ${settings.limit}.`,
  ].filter(Boolean);
  if (reasons.length > 0) {
    const wasPast =
      limit?.outcome === "failed" && versusBase && sign * (versusBase.base - settings.limit!) < 0;
    const names = worse.map(([name]) => JSON.stringify(name.slice(0, 80)));
    const parts = [
      measured,
      ...reasons,
      wasPast && "So is base.",
      names.length > 0 && `Worse cases: ${listSome(names, 5)}.`,
    ];
    const message = parts.filter(Boolean).join(" ");
    return [
      createFinding("fitness-regressed", { symbol, message, fix: RULES["fitness-regressed"].fix, evidence }),
    ];
  }
  if (versusBase?.outcome !== "open" && limit?.outcome !== "open") return [];
  const doubt = versusBase?.isNoisier
    ? "The patch makes this score noisier, which could hide a regression."
    : versusBase?.outcome === "open"
      ? "Noise leaves it open whether it is worse than base."
      : `Noise leaves it open whether ${round(score.mean)} is past the limit of ${settings.limit}.`;
  const severity = versusBase?.isNoisier ? "review" : "note";
  const { fix } = RULES["fitness-inconclusive"];
  return [
    createFinding("fitness-inconclusive", {
      symbol,
      severity,
      message: `${measured} ${doubt}`,
      fix,
      evidence,
    }),
  ];
}

export function unscoredFinding(failure: Failure, fitness: FitnessSettings): Finding {
  return createFinding("fitness-unscored", {
    message: `The judged tree has no score: ${describeFailure(failure, fitness)}`,
    fix: RULES["fitness-unscored"].fix,
    evidence: { command: fitness.command, ...failure },
  });
}

export function toolchainFinding(paths: string[]): Finding {
  return createFinding("fitness-judge-changed", {
    message: `After the install and the build, the evaluation runs other code than on base: ${listSome(paths)}.`,
    fix: RULES["fitness-judge-changed"].fix,
    evidence: { paths },
  });
}

export function noBaselineFinding(
  failure: Failure | undefined,
  fitness: FitnessSettings,
  isSigned: boolean,
): Finding {
  const cause = failure ? describeFailure(failure, fitness) : "the patch is the first commit.";
  return createFinding("fitness-no-baseline", {
    severity: isSigned ? "note" : "review",
    message: `Only the limits apply where base has no score: ${cause}`,
    fix: isSigned ? "Nothing. The next patch is compared with this one." : RULES["fitness-no-baseline"].fix,
    evidence: { command: fitness.command, ...(isSigned ? {} : failure) },
  });
}

export function describeFailure(failure: Failure, { command, cases }: FitnessSettings): string {
  const withheld = cases === undefined ? "" : " Its output is withheld, since it may show the outside cases.";
  switch (failure.kind) {
    case "build":
      return `the ${failure.stage} ${failure.problem}.`;
    case "judge-rewritten":
      return `the install or the build changed the evaluation's own files: ${listSome(failure.files)}.`;
    case "command":
      return `\`${command}\` ${failure.problem}.${withheld}`;
    case "unreadable":
      return `the last line that \`${command}\` printed is not a JSON object such as {"METRIC": 1, "cases": {"NAME": {"METRIC": 1}}}.${withheld}`;
    case "missing-metrics":
      return `\`${command}\` gave no finite number for ${listSome(failure.metrics)}.`;
    case "other-cases":
      return `\`${command}\` did not report the same cases in every run of both trees.`;
    case "second-score":
      return `\`${command}\` printed more lines with a score than on base, so the last may not be the evaluation's own.`;
  }
}

function describeChange(change: Interval): string {
  return `${change.mean > 0 ? "+" : ""}${round(change.mean, 3)}${describeInterval(change)}`;
}

function describeInterval({ low, high }: Interval): string {
  return low === high ? "" : `, 95% interval ${round(low, 3)} to ${round(high, 3)}`;
}

const round = (value: number, digits = 6): number => Number(value.toPrecision(digits));
