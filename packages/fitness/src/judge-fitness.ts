import { blocks, GateError, plural, type Finding, type Patch } from "#core";
import { describeConfinement, type RunnerSettings } from "#runner";
import { readAccess } from "./access.js";
import { digestSurroundings, openScoreCache, type ScoreCache } from "./cache.js";
import { openEvaluator, type Evaluator } from "./evaluator.js";
import type { FitnessSettings } from "./policy.js";
import { comparisonFindings, describeFailure, describeScore, noBaselineFinding } from "./report.js";
import { scoreOf, toolchainFinding, unscoredFinding, type MetricScore } from "./report.js";
import { runRounds, type Rounds, type Run } from "./rounds.js";
import type { Score } from "./score.js";
import { changesByCase } from "./statistics/samples.js";
import { differences, type Judge } from "./toolchain.js";

type Side = "base" | "head";

export interface FitnessOptions extends Record<Side, { runner: RunnerSettings; judge: Judge }> {
  fitness: FitnessSettings;
  /** The patch adds or changes the evaluation, which a person has signed for. */
  judgeChanged: boolean;
  /** Whether base has a policy. If it has, a patch that changes the dependencies gets its own install. */
  isGoverned: boolean;
  cache: boolean;
  progress: (message: string) => void;
}

export interface FitnessResult {
  findings: Finding[];
  summary: string;
  details?: { scores: MetricScore[]; rounds: number; cached: boolean; confinement: string };
}

/** Scores base and the judged tree with the policy's evaluation, and compares them. */
export async function judgeFitness(patch: Patch, options: FitnessOptions): Promise<FitnessResult> {
  const { repository } = patch;
  const { fitness, judgeChanged, progress } = options;
  const access = readAccess(repository, fitness);
  const trees = { base: patch.before, head: patch.after };
  // No key could cover what the network answers.
  const mayCache = options.cache && !fitness.network;
  const surroundings = mayCache && digestSurroundings(repository, fitness, access, options.base.runner);
  const cacheOf = (side: Side): ScoreCache | undefined =>
    surroundings
      ? openScoreCache(repository, [trees[side], options[side].runner, surroundings], access.cases.length > 0)
      : undefined;

  const opened: Partial<Record<Side, Promise<Evaluator>>> = {};
  const open = (side: Side): Promise<Evaluator> => {
    const { runner, judge } = options[side];
    const before = side === "head" && options.isGoverned ? patch.before : undefined;
    const checkout = { ...runner, before, progress: (message: string) => progress(`${side}: ${message}`) };
    return (opened[side] ??= openEvaluator(repository, trees[side], { fitness, access, checkout, judge }));
  };
  const run = async (side: Side): Promise<Run> => {
    const evaluator = await open(side);
    progress(`scoring ${side}: ${fitness.command}`);
    return evaluator.run();
  };
  const compare = async (cached: Score | undefined): Promise<FitnessResult> => {
    const hasBase = patch.base !== undefined;
    // Both builds end before the first run, which may be timed.
    const [{ checkout }] = await Promise.all([open("head"), hasBase && !cached && open("base")]);
    const runBase = hasBase ? () => run("base") : undefined;
    const rounds = await runRounds({ ...fitness, runHead: () => run("head"), runBase, cached, judgeChanged });
    await cacheOf("base")?.add(rounds.base);
    // The judged tree is the next patch's base.
    if ("comparisons" in rounds.result) await cacheOf("head")?.add(rounds.head);
    return conclude(rounds, options, checkout.confinement);
  };
  try {
    const cached = judgeChanged ? undefined : await cacheOf("base")?.read();
    const result = await compare(cached);
    // The date or the machine may have changed both scores, so only a fresh run of base can blame the patch.
    const mayBeStale = cached && result.details?.cached !== false;
    return mayBeStale && result.findings.some(blocks) ? await compare(undefined) : result;
  } finally {
    for (const opening of await Promise.allSettled(Object.values(opened)))
      if (opening.status === "fulfilled") await opening.value.checkout.close({ inBackground: true });
  }
}

function conclude(
  { head, usedCache, baseFailure, base, result }: Rounds,
  { fitness, judgeChanged }: FitnessOptions,
  confinement: Evaluator["checkout"]["confinement"],
): FitnessResult {
  if ("failure" in result) {
    const { failure } = result;
    const lacksSameMetrics =
      failure.kind === "missing-metrics" &&
      base[0] &&
      failure.metrics.every((it) => !(it in base[0]!.totals));
    if (judgeChanged || !(baseFailure || lacksSameMetrics))
      return { findings: [unscoredFinding(failure, fitness)], summary: "no score" };
    throw new GateError(
      `Neither base nor the judged tree has a score: ${describeFailure(failure, fitness)}${failure.output ? `\n${failure.output}` : ""}`,
      "Make the evaluation work in a fresh checkout. It has only the network and the variables that `fitness` in the policy gives it.",
    );
  }

  const { comparisons, baseline } = result;
  const rounds = head.length;
  const findings = comparisons.flatMap((it) => {
    const changes =
      it.versusBase && fitness.cases === undefined ? changesByCase(it.metric, baseline, head) : [];
    return comparisonFindings(it, { fitness, rounds, changes });
  });
  const metrics = comparisons.filter((it) => !it.versusBase).map((it) => it.metric);
  if (metrics.length > 0) {
    const cause = base.length > 0 ? ({ kind: "missing-metrics", metrics } as const) : undefined;
    findings.push(noBaselineFinding(baseFailure ?? cause, fitness, judgeChanged));
  }
  const replaced =
    judgeChanged || !baseline[0] ? [] : differences(baseline[0].toolchain!, head[0]!.toolchain!);
  if (replaced.length > 0) findings.push(toolchainFinding(replaced));
  const conditions = [
    plural(rounds, "round"),
    usedCache && "base's score from the cache",
    judgeChanged && "the patch changes the evaluation",
    fitness.network && "with the network",
    describeConfinement(confinement),
  ];
  const scores = comparisons.map((it) => scoreOf(it, fitness));
  return {
    findings,
    summary: [...comparisons.map(describeScore), conditions.filter(Boolean).join(", ")].join("; "),
    details: { scores, rounds, cached: usedCache, confinement: confinement.kind },
  };
}
