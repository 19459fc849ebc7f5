import { lastLines, type Checkout, type Copy, type Ending } from "#runner";
import { collectCoverage, type Coverage, type CoverageContext } from "../coverage/collect.js";
import { listOf, type ScenarioSettings } from "../settings.js";
import { refusalOf } from "./admit.js";
import { firstMiss } from "./expectations.js";
import { readInside, readOutputFile, seedFiles } from "./files.js";
import { LIBRARY_SCRIPT, prepareLaunch } from "./launch.js";
import type { Scenario } from "./schema.js";

export interface RunContext extends CoverageContext {
  checkout: Checkout;
  settings: ScenarioSettings;
}

export interface Attempt {
  /** What went wrong, as the rest of a sentence about the scenario. */
  problem: string | undefined;
  /** Both are absent when the scenario was refused before it started. */
  ending?: Ending;
  coverage?: Coverage;
}

/** Runs a scenario once, in a fresh copy of the checkout. */
export async function attemptScenario(scenario: Scenario, context: RunContext): Promise<Attempt> {
  const refused = (reason: string): Attempt => ({ problem: `was not run: ${reason}` });
  const refusal = await refusalOf(scenario, context.settings);
  if (refusal !== undefined) return refused(refusal);
  return context.checkout.withCopy(async (copy) => {
    const files = { ...scenario.files };
    if (scenario.script !== undefined) files[LIBRARY_SCRIPT] = listOf(scenario.script).join("\n");
    const obstacle = seedFiles(copy, files);
    return obstacle === undefined ? runInCopy(scenario, copy, context) : refused(obstacle);
  });
}

async function runInCopy(scenario: Scenario, copy: Copy, context: RunContext): Promise<Attempt> {
  const { command, dumps, problemFile } = prepareLaunch(scenario, context.settings, copy);
  const ending = await copy.run(command);
  const coverage = await collectCoverage(dumps, copy, scenario.script !== undefined, context);
  const miss = firstMiss(scenario, ending, (path) => readOutputFile(copy, path));
  const fromDriver = readInside(copy.scratch, problemFile, 10_000)?.toString() || undefined;
  const problem = ending.cause === "time" && fromDriver ? `${fromDriver}, and ${miss}` : (fromDriver ?? miss);
  return { problem: (ending.cause === "output" ? miss : problem) ?? coverage.lost, ending, coverage };
}

export function outputOf({ ending }: Attempt): string {
  return ending
    ? [ending.stdout, ending.stderr]
        .map((it) => lastLines(it, 12))
        .filter(Boolean)
        .join("\n")
    : "";
}
