// Runs the scenarios that a patch brings, and no others, for an author who is still writing them.
import { changedFiles, findRenames, GateError, type Patch } from "#core";
import { describeBuildFailure, describeConfinement, type Checkout } from "#runner";
import type { FunctionLocation } from "./evidence.js";
import { discountStagedRuns } from "./judge/discount.js";
import { pairFunctions, type Side } from "./judge/pairs.js";
import { measurementOf, type Measurement, type ScenarioResult } from "./measure.js";
import { isNamed, measuredFunctions } from "./measured-functions.js";
import { Measurer, type MeasureOptions, type Setup } from "./measurer.js";
import type { ScenarioRecord } from "./records.js";
import { definingFiles, loadScenarios, scenarioPath } from "./scenario/load.js";
import { measureScenario } from "./probes/measure.js";
import { outputOf, type Attempt } from "./scenario/run.js";

export interface TrialOptions extends MeasureOptions {
  setup: Setup;
  checkout: () => Promise<Checkout>;
}

export interface Trial {
  /** Completes "They ran ...". */
  confinement: string;
  /** Each has its `output`, even if it passed. */
  scenarios: ScenarioResult[];
  /** The named functions that the patch adds to production code, with the passing scenarios that ran them. */
  added: (FunctionLocation & { ranBy: string[] })[];
}

/** Runs once each scenario that the patch adds or edits. */
export async function runTrial(patch: Patch, options: TrialOptions): Promise<Trial> {
  const { setup } = options;
  const measurer = await Measurer.open(patch.repository, options);
  const [before, sources] = [await measurer.sourcesOf(patch.before), await measurer.sourcesOf(patch.after)];
  const changes = changedFiles(before.snapshot, sources.snapshot);
  const paths = changes.map(({ path }) => path);
  const scenarios = await loadScenarios(sources.snapshot);
  const tried = [...scenarios].filter((entry) => definingFiles(...entry).some((it) => paths.includes(it)));
  if (tried.length === 0) {
    const example = {
      command: Object.keys(setup.scenarios.commands)[0],
      args: ["..."],
      expect: { stdout: "..." },
    };
    throw new GateError(
      "The change adds no scenario.",
      `Add the file ${scenarioPath("NAME")} to it, such as ${JSON.stringify(example)}.`,
    );
  }
  const checkout = await options.checkout();
  const { failure } = checkout;
  if (failure)
    throw new GateError(describeBuildFailure(failure), `Fix the ${failure.stage}, then try again.`);
  const production = await measurer.productionOf(patch.after, setup);
  const context = { checkout, sources, settings: setup.scenarios, production };
  const records: ScenarioRecord[] = [];
  for (const [name, scenario] of tried)
    records.push(recordOf(name, await measureScenario(scenario, context)));
  const added = new Set(changes.filter((it) => !it.before).map(({ path }) => path));
  const measurement = discountStagedRuns(measurementOf(records), { scenarios, added, production });

  const sideOf = async (tree: string, measured?: Measurement): Promise<Side> => {
    const sources = await measurer.sourcesOf(tree);
    const functions = await measuredFunctions(sources, paths, measured);
    return { sources, functions, production: await measurer.productionOf(tree, setup) };
  };
  const after = await sideOf(patch.after, measurement);
  const renames = await findRenames(patch.repository, patch.before, patch.after);
  const pairs = await pairFunctions(await sideOf(patch.before), after, renames);
  return {
    confinement: describeConfinement(checkout.confinement),
    scenarios: measurement.scenarios,
    added: after.functions
      .filter((fn) => isNamed(fn) && production.has(fn.file) && !pairs.has(fn))
      .map(({ file, line, symbol, ranBy }) => ({ file, line, symbol, ranBy })),
  };
}

function recordOf(name: string, attempt: Attempt): ScenarioRecord {
  const { problem, coverage, durationMs } = attempt;
  const ran = coverage?.ran ?? new Map<string, number[]>();
  const result: ScenarioResult = {
    name,
    ...(problem === undefined ? { status: "passed" } : { status: "failed", problem }),
    ...(coverage?.crashed && { crashed: true }),
    output: outputOf(attempt),
    ignored: [...new Set(coverage?.ignored)],
    durationMs,
  };
  return { result, runs: 1, ran, ranAlways: ran, footprint: undefined };
}
