// Bun and Deno are measured by probes in the source. A scenario that starts one of them therefore runs twice:
// on the tree as it is, which decides whether it passes, and on a checkout with probes, which shows what ran.
import { GateError, unique } from "#core";
import { describeBuildFailure, type Checkout } from "#runner";
import { union } from "../records.js";
import { assertMeasurable } from "../runtimes.js";
import { commandLine } from "../scenario/launch.js";
import { attemptScenario, outputOf, type Attempt, type RunContext } from "../scenario/run.js";
import type { Scenario } from "../scenario/schema.js";
import { instrument, type Probes } from "./instrument.js";
import type { ProbedRuntime } from "./logs.js";

type AttemptOptions = Parameters<typeof attemptScenario>[2];

/** Runs a scenario, and finds what ran under each runtime that it starts. Throws if that cannot be known. */
export async function measureScenario(
  scenario: Scenario,
  context: RunContext,
  options?: AttemptOptions,
): Promise<Attempt> {
  const plain = await attemptScenario(scenario, context, options);
  const { problem, coverage, accessed } = plain;
  if (coverage?.isEmpty && problem !== undefined && problem === coverage.missing)
    await assertMeasurable(commandLine(scenario, context.settings), context.checkout.snapshot);
  if (problem !== undefined || !coverage?.probedRuntime) return plain;

  const { durationMs, coverage: probed } = await attemptWithProbes(
    coverage.probedRuntime,
    scenario,
    context,
    options,
  );
  return {
    ...plain,
    problem: coverage.isEmpty && probed.isEmpty ? "ran none of the project's code" : undefined,
    durationMs: plain.durationMs + durationMs,
    // A script may have been loaded from the checkout itself, which leaves no trace in the copy.
    accessed: accessed && unique([...accessed, ...probed.ran.keys()]),
    coverage: {
      ...coverage,
      ran: union(coverage.ran, probed.ran),
      entered: union(coverage.entered, probed.entered),
      crashed: coverage.crashed || probed.crashed,
      ignored: [...coverage.ignored, ...probed.ignored],
    },
  };
}

/** The scenario has passed without probes, so a failure here is not the patch's. */
async function attemptWithProbes(
  runtime: ProbedRuntime,
  scenario: Scenario,
  context: RunContext,
  options: AttemptOptions,
): Promise<Attempt & { coverage: object }> {
  const probed = { ...context, ...(await probedCheckout(context)), reports: undefined };
  const { failure } = probed.checkout;
  if (failure) {
    throw new GateError(
      `${runtime} is measured by probes in a copy of the source, and that copy does not build. ${describeBuildFailure(failure)}`,
      "Move any step that checks the text or size of the code from the policy's `build` to its `test`, which runs without probes.",
    );
  }
  const first = await attemptScenario(scenario, probed, options);
  const attempt = first.problem === undefined ? first : await attemptScenario(scenario, probed, options);
  const { problem, coverage } = attempt;
  if (problem === undefined && coverage?.probedRuntime) return { ...attempt, coverage };
  throw new GateError(
    `${runtime} is measured by probes in a copy of the source. A scenario that passes without them ${problem ?? "left no record"} with them.\n${outputOf(attempt)}`.trimEnd(),
    "Have the scenario expect nothing that depends on the text of the source. If it ran out of time, raise `scenarios.timeoutSeconds`.",
  );
}

type ProbedCheckout = { checkout: Checkout; probes: Probes };
const probedCheckouts = new WeakMap<Checkout, Promise<ProbedCheckout>>();

/** It is built for the first scenario that needs it. */
function probedCheckout({ checkout, sources }: RunContext): Promise<ProbedCheckout> {
  const open = async (): Promise<ProbedCheckout> => {
    let probes: Probes = new Map();
    const variant = await checkout.variant(async (root) => void (probes = await instrument(root, sources)));
    return { checkout: variant, probes };
  };
  if (!probedCheckouts.has(checkout)) probedCheckouts.set(checkout, open());
  return probedCheckouts.get(checkout)!;
}
