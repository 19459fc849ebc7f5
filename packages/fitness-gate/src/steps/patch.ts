import { plural } from "#core";
import { checkPatch } from "#patch-checks";
import type { StepContext, StepResult } from "../step.js";

export async function patchStep(context: StepContext): Promise<StepResult> {
  const { patch, policy, mayExecute } = context;
  const reviewer = mayExecute ? policy.reviewer : undefined;
  if (reviewer) context.progress("asking the reviewer");
  const { findings, changedFiles } = await checkPatch(patch, { tools: policy.skills.tools, reviewer });
  const skipped = policy.reviewer && !reviewer;
  return {
    findings,
    summary: `${plural(changedFiles, "changed file")}${skipped ? "; reviewer skipped, as nothing may be executed" : ""}`,
    details: { changedFiles, reviewer: reviewer ? "asked" : skipped ? "skipped" : "off" },
  };
}
