import { isDeepStrictEqual } from "node:util";
import { fitnessKeys } from "#fitness/policy";
import { RULES } from "#fitness/rules";
import { runnerSettingsOf } from "#runner/policy";
import { defineCheck, NOT_EXECUTED, type CheckOutput } from "./definition.js";

export const fitnessCheck = defineCheck({
  name: "fitness",
  kind: "dynamic",
  rules: RULES,
  keys: fitnessKeys,
  optInKey: "fitness",
  async run({ patch, policy, basePolicy, project, checkout, cache, progress }): Promise<CheckOutput> {
    const { fitness } = policy;
    if (!fitness) return { status: "off", summary: "the policy has no `fitness`", findings: [] };
    if (!checkout) return { status: "skipped", summary: NOT_EXECUTED, findings: [] };
    const [{ judgeFitness }, { describeJudge }] = await Promise.all([
      import("#fitness"),
      import("../kernel-leaks/judge.js"),
    ]);
    const trees = await project();
    const [was, is] = await Promise.all([describeJudge(trees.before), describeJudge(trees.after)]);
    // Base is built as its own policy says, and confined as the governing one says.
    const runner = runnerSettingsOf(policy);
    const { install, build, env } = runnerSettingsOf(basePolicy ?? policy);
    const baseRunner = { ...runner, install, build, ...(env && { env: { ...runner.env, ...env } }) };
    return judgeFitness(patch, {
      fitness,
      base: { runner: baseRunner, judge: [...was.files.keys()] },
      head: { runner, judge: [...is.files.keys()] },
      judgeChanged: !isDeepStrictEqual([basePolicy?.fitness, was], [fitness, is]),
      isGoverned: basePolicy !== undefined,
      cache,
      progress,
    });
  },
});
