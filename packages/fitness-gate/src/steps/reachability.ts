import { changedFiles, readSnapshot, type Finding, type Patch } from "#core";
import { editFindings, judgeReachability } from "#reachability";
import { setupOf } from "../policy/execution.js";
import { productionOf } from "../production.js";
import type { StepContext, StepResult } from "../step.js";
import { buildReport, judgedCheckout, NOT_EXECUTED } from "./checkout.js";
import { detect } from "./orphans.js";

export async function reachabilityStep(context: StepContext): Promise<StepResult> {
  const { patch, policy, basePolicy } = context;
  const setup = setupOf(policy);
  if (!setup) return { status: "off", summary: "the policy has no `commands`", findings: [] };
  if (!context.mayExecute)
    return { status: "skipped", summary: NOT_EXECUTED, findings: await editsOf(patch) };
  const result = await judgeReachability(patch, {
    setup,
    baseSetup: basePolicy && setupOf(basePolicy),
    mustRun: policy.mustRun,
    checkout: () => context.once(judgedCheckout),
    ...(await productionOf(patch.repository, patch.after, policy, context.once(detect))),
    cache: context.cache,
    onProgress: (message) => context.progress(message),
  });
  context.once(buildReport).isMade = result.findings.some(({ rule }) => rule === "build-failed");
  return result;
}

async function editsOf({ repository, before, after }: Patch): Promise<Finding[]> {
  return editFindings(
    changedFiles(await readSnapshot(repository, before), await readSnapshot(repository, after)),
  );
}
