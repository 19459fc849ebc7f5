import { cannotJudge, listSome, plural, type Finding } from "#core";
import { fitnessKeys } from "#fitness/policy";
import type { KernelVerdict } from "#signed-kernel-guard";
import { kernelKeys } from "#signed-kernel-guard/policy";
import { RULES } from "#signed-kernel-guard/rules";
import { defineCheck, type CheckOutput } from "./definition.js";

export interface KernelOutput extends CheckOutput {
  /** Every change to a protected path is signed, so the judged tree's policy governs. */
  signed: boolean;
  /** Which of these findings a person's approval clears, each with that person's principal. */
  approved: (findings: readonly Finding[]) => Promise<Map<Finding, string>>;
}

/** Runs before the others, and decides whose policy governs them and whether the patch's code may run. */
export const kernelCheck = defineCheck({
  name: "kernel",
  kind: "static",
  rules: RULES,
  keys: { ...kernelKeys, fitness: fitnessKeys.fitness },
  async run({ patch, policy, basePolicy, project, trustedCommit }): Promise<KernelOutput> {
    const { judgeKernel } = await import("#signed-kernel-guard");
    const judgement = await judgeKernel(patch, { trustedCommit });
    const { accepted, changed, grants, bootstrap } = judgement;
    const findLeaks = async (): Promise<Finding[]> =>
      (await import("../kernel-leaks/findings.js")).judgeLeaks(await project(), policy.kernel);
    // The person who signs a first policy takes the tree as it is.
    const mayLeak = basePolicy !== undefined && (policy.kernel.length > 0 || policy.fitness !== undefined);
    const leaks = mayLeak ? await findLeaks().catch((error: unknown) => [cannotJudge(error, "kernel")]) : [];
    return {
      findings: [...judgement.findings, ...leaks],
      summary: summarise(judgement),
      details: { changed, grants, bootstrap },
      signed: accepted,
      approved: (findings) => judgement.approved(findings),
    };
  },
});

function summarise({ accepted, bootstrap, changed, grants }: KernelVerdict): string {
  const subject = bootstrap
    ? "first policy"
    : changed.length === 0
      ? "kernel unchanged"
      : `${plural(changed.length, "protected path")} changed`;
  const people = [...new Set(grants.map(({ principal }) => principal))];
  return accepted && people.length > 0 ? `${subject}, signed by ${listSome(people)}` : subject;
}
