import { blocks, type Finding, type Patch } from "#core";
import type { CheckDefinition, CheckInput } from "../checks/definition.js";
import { CHECKS } from "../checks/index.js";
import { kernelCheck, type KernelOutput } from "../checks/kernel.js";
import { defaultPolicy, type Policy } from "../policy/schema.js";
import type { Progress } from "../report.js";
import { withApprovals, withoutWhatRan } from "../verdict/evidence.js";
import { applySeverities } from "../verdict/severities.js";
import { applyPolicy } from "../verdict/waivers.js";
import { crashed, skippedRun, timedRun, type CheckRun } from "./check-run.js";
import { checksInForce, type Policies } from "./policies.js";
import { lazyCallGraph, lazyCheckout, lazyProject } from "./shared-inputs.js";

export interface ChainOptions {
  /** The names of the checks to run. */
  wanted: ReadonlySet<string>;
  /** They run after the gate's own. */
  harnessChecks: readonly CheckDefinition[];
  execute: boolean;
  cache: boolean;
  trustedCommit: string | undefined;
  preview: boolean;
  onProgress: ((progress: Progress) => void) | undefined;
}

export interface ChainResult {
  runs: CheckRun[];
  /** What counts, after run-time evidence, the policy and approvals. */
  findings: Finding[];
  /** Whether the patch's code was allowed to run. */
  executed: boolean;
}

/** Runs the kernel check, then the dynamic ones in order. The static ones run beside the first of those. */
export async function runChain(
  patch: Patch,
  policies: Policies,
  options: ChainOptions,
): Promise<ChainResult> {
  const { wanted, harnessChecks, cache, trustedCommit } = options;
  const { signal } = patch.repository;
  const basePolicy = policies.base;
  const project = lazyProject(patch, cache);
  const inputUnder = (policy: Policy): Omit<CheckInput<Policy>, "progress"> => {
    const settings = { patch, policy, basePolicy };
    const callGraph = lazyCallGraph(project, settings);
    return { ...settings, project, callGraph, checkout: undefined, earlier: [], trustedCommit, cache };
  };
  const start = (check: string): CheckInput["progress"] => {
    signal?.throwIfAborted();
    options.onProgress?.({ check, message: "started" });
    return (message) => options.onProgress?.({ check, message });
  };

  // It runs even when it was not asked for, since it decides whose policy governs and what may execute.
  const proposed = policies.judged ?? basePolicy ?? defaultPolicy();
  const kernel: CheckRun<KernelOutput> = policies.predatesPolicy
    ? skippedRun("kernel", "head forked before the first policy")
    : await timedRun("kernel", () => kernelCheck.run({ ...inputUnder(proposed), progress: start("kernel") }));
  const policy = kernel.signed || options.preview ? proposed : (basePolicy ?? defaultPolicy());
  const passed = !(await withApprovals(applySeverities(kernel.findings, policy.rules), kernel)).some(blocks);
  const mayExecute = passed && options.execute && !patch.conflicts && !policies.error;

  const input = inputUnder(policy);
  const checkout = lazyCheckout(input);
  const runs = new Map<string, CheckRun>([["kernel", kernel]]);
  const run = async (check: CheckDefinition): Promise<void> => {
    const { name } = check;
    if (!wanted.has(name)) return;
    const progress = start(name);
    const earlier = [...runs.values()].flatMap(({ findings }) => findings);
    const open = mayExecute ? () => checkout.open(progress) : undefined;
    runs.set(name, await timedRun(name, () => check.run({ ...input, earlier, progress, checkout: open })));
  };
  const own = CHECKS.filter(({ name }) => !harnessChecks.some((it) => it.name === name));
  const checks: CheckDefinition[] = [...own, ...harnessChecks];
  try {
    const statics = checks.filter(({ name, kind }) => kind === "static" && !runs.has(name));
    const dynamics = checks.filter(({ kind }) => kind === "dynamic");
    const together = [...statics, ...dynamics.slice(0, 1)].map(run);
    // All must have ended before a failure lets the checkout be removed.
    await Promise.allSettled(together);
    await Promise.all(together);
    for (const check of dynamics.slice(1)) await run(check);
  } finally {
    await checkout.close();
  }
  signal?.throwIfAborted();

  const wantsExecution = own.some(({ name, kind }) => kind === "dynamic" && wanted.has(name));
  // Unasked, the kernel check still shows when it kept a wanted check from running, or left the policy in doubt.
  const inDoubt = crashed(kernel) && kernel.signed === undefined;
  if (!wanted.has("kernel") && !inDoubt && (passed || !wantsExecution)) runs.delete("kernel");
  const unrun = ({ name, optInKey }: CheckDefinition): CheckRun =>
    checksInForce(policies.base, policies.judged).includes(name)
      ? skippedRun(name, "not asked for")
      : { ...skippedRun(name, `the policy has no \`${optInKey}\``), status: "off" };
  const ordered = checks.map((check) => runs.get(check.name) ?? unrun(check));
  const findings = await withApprovals(settle(ordered, policy), kernel);
  return { runs: ordered, findings, executed: mayExecute && wantsExecution };
}

/** Drops what run-time evidence refutes, then applies the policy's `rules` and `waivers`. */
function settle(runs: readonly CheckRun[], policy: Policy): Finding[] {
  const ran = runs.find((run) => run.ran)?.ran;
  const [found, standing] = [runs.flatMap((run) => run.findings), runs.flatMap((run) => run.standing ?? [])];
  return applyPolicy(withoutWhatRan(found, ran), policy, {
    now: new Date(),
    standing: withoutWhatRan(standing, ran),
    answered: runs.filter((run) => !run.status && !crashed(run)).map(({ name }) => name),
  });
}
