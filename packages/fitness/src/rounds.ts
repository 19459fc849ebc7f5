// Scores both trees in turns until the evidence is in. Its only input and output is the `run` that it is given.
import type { FitnessSettings } from "./policy.js";
import { areIdentical, valueOf, type Score } from "./score.js";
import { compareScores, EXTRA_ROUNDS, outcomesOf, type Comparison } from "./statistics/compare.js";

/** Why a tree has no score. `output` is the end of what was printed, where that may be shown. */
export type Failure = { output?: string } & (
  | { kind: "build"; stage: string; problem: string }
  | { kind: "command"; problem: string }
  | { kind: "judge-rewritten"; files: string[] }
  | { kind: "unreadable" }
  | { kind: "missing-metrics"; metrics: string[] }
  | { kind: "other-cases" }
  | { kind: "second-score" }
);

export type Run = { score: Score } | { failure: Failure };

export interface Experiment extends Pick<FitnessSettings, "metrics" | "repeats"> {
  runHead: () => Promise<Run>;
  /** Absent when the patch is the repository's first commit. */
  runBase: (() => Promise<Run>) | undefined;
  /** Base's score, where earlier runs have shown it to be deterministic. */
  cached?: Score | undefined;
  /** The patch changes the evaluation, so its cases and its output may differ from base's. */
  judgeChanged: boolean;
}

export interface Rounds {
  head: Score[];
  /** The runs that were made on base. The cached score is not among them. */
  base: Score[];
  usedCache: boolean;
  baseFailure: Failure | undefined;
  result: { comparisons: Comparison[]; baseline: Score[] } | { failure: Failure };
}

/** One run says nothing about noise. */
const FEWEST_ROUNDS = 2;

export async function runRounds(experiment: Experiment): Promise<Rounds> {
  const { metrics, runHead, runBase, cached } = experiment;
  const repeats = Math.max(experiment.repeats, FEWEST_ROUNDS);
  const state: Omit<Rounds, "result"> = { head: [], base: [], usedCache: !!cached, baseFailure: undefined };
  const { head, base } = state;
  const scoreBaseUpTo = async (count: number): Promise<void> => {
    while (runBase && !state.usedCache && !state.baseFailure && base.length < count) {
      const run = await runBase();
      if ("failure" in run) state.baseFailure = run.failure;
      else base.push(run.score);
    }
  };

  let comparisons: Comparison[] = [];
  for (let round = 1; ; round++) {
    // The order alternates, so that neither tree always has the warm caches or the tired machine.
    if (round % 2 === 1) await scoreBaseUpTo(round);
    const run = await runHead();
    if ("failure" in run) return { ...state, result: run };
    head.push(run.score);
    // If the score varies now, base's may have been the same each time by luck.
    state.usedCache &&= areIdentical(head);
    await scoreBaseUpTo(round);

    const baseline = state.usedCache ? head.map(() => cached!) : state.baseFailure ? [] : base;
    const failure = objectionTo(run.score, head[0]!, baseline, experiment);
    if (failure) return { ...state, result: { failure } };
    if (round < repeats) continue;
    const isLast = round === repeats + EXTRA_ROUNDS;
    comparisons = compareScores(metrics, baseline, head, { previous: comparisons, isLast });
    const outcomes = comparisons.flatMap(outcomesOf);
    if (outcomes.includes("failed") || !outcomes.includes("open") || isLast)
      return { ...state, result: { comparisons, baseline } };
  }
}

/** What makes a score of the judged tree unfit to be compared. */
function objectionTo(
  score: Score,
  first: Score,
  baseline: readonly Score[],
  { metrics, judgeChanged }: Experiment,
): Failure | undefined {
  const missing = Object.keys(metrics).filter((name) => valueOf(score.totals, name) === undefined);
  if (missing.length > 0) return { kind: "missing-metrics", metrics: missing };
  const peers = judgeChanged ? [] : baseline;
  if ([first, ...peers].some(({ caseSet }) => caseSet !== score.caseSet)) return { kind: "other-cases" };
  const printsMore = peers.length > 0 && peers.every((it) => score.earlierScores > it.earlierScores);
  return printsMore ? { kind: "second-score" } : undefined;
}
