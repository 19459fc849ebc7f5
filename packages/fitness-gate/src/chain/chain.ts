import { blocks, type Patch } from "#core";
import { policySchema, type Policy } from "../policy/schema.js";
import type { CheckName, Progress } from "../report.js";
import type { KernelResult, Step, StepContext } from "../step.js";
import { kernelLeaksStep } from "../steps/kernel-leaks.js";
import { kernelStep } from "../steps/kernel.js";
import { orphansStep } from "../steps/orphans.js";
import { patchStep } from "../steps/patch.js";
import { withContexts } from "./context.js";
import { runLink, skippedLink, type Link } from "./link.js";
import type { Policies } from "./policies.js";

// Loaded on first use: an agent that asks for the static checks on every turn does not pay for them.
const reachabilityStep: Step = async (context) =>
  (await import("../steps/reachability.js")).reachabilityStep(context);
const testsStep: Step = async (context) => (await import("../steps/tests.js")).testsStep(context);

const NO_KERNEL_YET: KernelResult = {
  status: "skipped",
  summary: "head forked before the first policy",
  findings: [],
  approved: () => Promise.resolve(new Map()),
};

export interface ChainOptions {
  wanted: ReadonlySet<CheckName>;
  own: ReadonlyMap<string, Step>;
  execute: boolean;
  cache: boolean;
  trustedCommit: string | undefined;
  preview: boolean;
  onProgress: ((progress: Progress) => void) | undefined;
}

export interface ChainRun {
  /** The policy that governed. */
  policy: Policy;
  links: Link[];
  approved: KernelResult["approved"] | undefined;
  /** Whether the patch's code was allowed to run. */
  executed: boolean;
}

/** Kernel first; then the static checks side by side; then, if the kernel check passed, what executes. */
export async function runChain(patch: Patch, policies: Policies, options: ChainOptions): Promise<ChainRun> {
  const { wanted, own, cache, trustedCommit } = options;
  const { signal } = patch.repository;
  const progress = (check: string, message: string): void => options.onProgress?.({ check, message });
  const start = (name: string, step: Step, contextFor: (check: string) => StepContext): Promise<Link> =>
    runLink(name, async () => {
      signal?.throwIfAborted();
      if (!own.has(name) && !wanted.has(name as CheckName)) return skippedLink(name, "not asked for");
      progress(name, "started");
      return step(contextFor(name));
    });

  // It runs even when it was not asked for, since it decides whose policy governs and what may execute.
  progress("kernel", "started");
  const kernel = await runLink<KernelResult>("kernel", async () =>
    policies.predatesPolicy ? NO_KERNEL_YET : kernelStep({ patch, trustedCommit }),
  );
  const passed = !kernel.findings.some(blocks);
  const policy =
    (passed || options.preview ? policies.judged : undefined) ??
    policies.base ??
    policySchema.parse({ version: 1 });
  const mayExecute = passed && options.execute && !patch.conflicts && !policies.flaw;
  const wantsExecution = wanted.has("reachability") || wanted.has("tests");

  const facts = { patch, policy, basePolicy: policies.base, mayExecute, cache, signal };
  const links = await withContexts(facts, progress, async (contextFor) => {
    const [leaks, ...statics] = await Promise.all([
      start("kernel", kernelLeaksStep, contextFor),
      start("patch", patchStep, contextFor),
      start("orphans", orphansStep, contextFor),
    ]);
    // When the kernel check is the reason that a wanted check did not run, its findings must show.
    // So must its failure to judge, which leaves open whose policy governs.
    const crashed = kernel.findings.some(({ rule }) => rule === "cannot-judge");
    const shown = wanted.has("kernel") || crashed || (!passed && wantsExecution);
    const findings = [...kernel.findings, ...leaks.findings];
    const links = [shown ? { ...kernel, findings } : skippedLink("kernel", "not asked for"), ...statics];
    const rest = new Map([["reachability", reachabilityStep], ["tests", testsStep], ...own]);
    for (const [name, step] of rest) links.push(await start(name, step, contextFor));
    return links;
  });
  signal?.throwIfAborted();
  return { policy, links, approved: kernel.approved, executed: mayExecute && wantsExecution };
}
