// Bun and Deno are measured by probes in the source. A scenario that starts one of them therefore runs twice:
// on the tree as it is, which decides whether it passes, and on a checkout with probes, which shows what ran.
import { GateError, listSome, unique } from "#core";
import { describeBuildFailure, type Checkout } from "#runner";
import { union } from "../records.js";
import { assertMeasurable, assertOptionsKept } from "../runtimes.js";
import { commandLine } from "../scenario/launch.js";
import { attemptScenario, outputOf, type Attempt, type RunContext } from "../scenario/run.js";
import type { Scenario } from "../scenario/schema.js";
import { findUnprobed, instrument, switchOffLinters, type Probes } from "./instrument.js";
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
  if (!coverage || (problem !== undefined && problem !== coverage.missing)) return plain;
  const [line, tree] = [commandLine(scenario, context.settings), context.checkout.snapshot];
  await assertOptionsKept(line, tree);
  if (coverage.isEmpty && problem !== undefined) await assertMeasurable(line, tree);
  if (problem !== undefined || !coverage.probedRuntime) return plain;

  const { durationMs, coverage: probed } = await attemptWithProbes(
    coverage.probedRuntime,
    scenario,
    context,
    options,
  );
  if (context.reports && probed.ran.size > 0) {
    throw new GateError(
      `HTML and lcov reports are made from Node's coverage, and would leave out all that ran under ${coverage.probedRuntime}.`,
      "Ask for the table alone, without a report.",
    );
  }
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
  if (probed.unprobed.length > 0) {
    throw new GateError(
      `${runtime} is measured by probes in a copy of the source, and the install or the build writes over ${listSome(probed.unprobed)}, so what runs there is not known.`,
      "Leave the step that writes committed source out of the policy's `install` and `build`, or stop committing what it writes.",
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

type ProbedCheckout = { checkout: Checkout; probes: Probes; unprobed: string[] };
const probedCheckouts = new WeakMap<Checkout, Promise<ProbedCheckout>>();

/** It is built for the first scenario that needs it. */
function probedCheckout({ checkout, sources, production }: RunContext): Promise<ProbedCheckout> {
  const open = async (): Promise<ProbedCheckout> => {
    let probes: Probes = new Map();
    let restoreLinters: (() => void) | undefined;
    const variant = await checkout.variant(async (root) => {
      probes = await instrument(root, sources);
      restoreLinters = switchOffLinters(root, sources);
    });
    // The program itself may start one, as an agent that formats its edits does.
    restoreLinters?.();
    const unprobed = await findUnprobed(variant.root, sources, sources.paths.filter(production.has));
    return { checkout: variant, probes, unprobed };
  };
  if (!probedCheckouts.has(checkout)) probedCheckouts.set(checkout, open());
  return probedCheckouts.get(checkout)!;
}
