import { isDeepStrictEqual } from "node:util";
import type { Judge } from "#fitness";
import { fitnessKeys } from "#fitness/policy";
import { RULES } from "#fitness/rules";
import type { Tree } from "#project";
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
    const [{ judgeFitness }, { reachOfJudge }] = await Promise.all([
      import("#fitness"),
      import("../kernel-leaks/imports.js"),
    ]);
    const trees = await project();
    const [was, is] = await Promise.all([reachOfJudge(trees.before), reachOfJudge(trees.after)]);
    // Each of these takes a signature, or the approval of a kernel leak.
    const contentOf = ({ snapshot }: Tree, { lines }: Judge): unknown => [
      lines,
      [...was.files, ...is.files].map((path) => snapshot.files.get(path)),
    ];
    // Base is built as its own policy says, and confined as the governing one says.
    const runner = runnerSettingsOf(policy);
    const { install, build, env } = runnerSettingsOf(basePolicy ?? policy);
    const baseRunner = { ...runner, install, build, ...(env && { env: { ...runner.env, ...env } }) };
    return judgeFitness(patch, {
      fitness,
      base: { runner: baseRunner, judge: was },
      head: { runner, judge: is },
      judgeChanged: !isDeepStrictEqual(
        [basePolicy?.fitness, contentOf(trees.before, was)],
        [fitness, contentOf(trees.after, is)],
      ),
      isGoverned: basePolicy !== undefined,
      cache,
      progress,
    });
  },
});
