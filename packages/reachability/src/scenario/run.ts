import { lastLines, type Copy, type RunResult } from "#runner";
import { collectCoverage, type Coverage, type CoverageContext } from "../coverage/collect.js";
import { DamagedCoverage } from "../coverage/dumps.js";
import type { CoverageReports } from "../reports.js";
import type { ScenarioSettings } from "../settings.js";
import { whyNotAllowed } from "./permissions.js";
import { readDriverReport } from "./drive.js";
import { firstMiss, isStopped } from "./expectations.js";
import { readOutputFile, seedFiles, seedsOf } from "./files.js";
import { commandLine, prepareLaunch } from "./launch.js";
import type { Scenario } from "./schema.js";

export interface RunContext extends CoverageContext {
  settings: ScenarioSettings;
  /** Gets the dumps of each run that passed. */
  reports?: CoverageReports | undefined;
}

export interface Attempt {
  /** What went wrong. Completes "The scenario ...". */
  problem: string | undefined;
  /** Both are absent when the scenario was refused before it started. */
  ending?: RunResult;
  coverage?: Omit<Coverage, "dumps"> | undefined;
  /** What the terminal showed last, if there was one. */
  screen?: string | undefined;
  /** The files that it read, and the directories that it listed, if the file system says. */
  accessed?: string[] | undefined;
  /** The time to run the command and map its coverage, without making the copy. */
  durationMs: number;
}

/** Runs a scenario once, in a fresh copy of the checkout. Throws `DamagedCoverage`. */
export async function attemptScenario(
  scenario: Scenario,
  context: RunContext,
  { anyStatus = false } = {},
): Promise<Attempt> {
  const refused = (reason: string): Attempt => ({ problem: `was not run: ${reason}`, durationMs: 0 });
  const refusal = await whyNotAllowed(scenario, context);
  if (refusal !== undefined) return refused(refusal);
  return context.checkout.withCopy(async (copy) => {
    const obstacle = seedFiles(copy, seedsOf(scenario));
    if (obstacle !== undefined) return refused(obstacle);
    const attempt = await runInCopy(scenario, copy, context, anyStatus);
    if (attempt.problem !== undefined && attempt.ending)
      await context.checkout.assertEnvironment(commandLine(scenario, context.settings), attempt.ending);
    return attempt;
  });
}

async function runInCopy(
  scenario: Scenario,
  copy: Copy,
  context: RunContext,
  anyStatus: boolean,
): Promise<Attempt> {
  const started = performance.now();
  const { command, dumps } = prepareLaunch(scenario, context.settings, copy, context.reports !== undefined);
  const ending = await copy.run(command);
  const miss = firstMiss(scenario, ending, anyStatus || isStopped(scenario), (path) =>
    readOutputFile(copy, path),
  );
  const { problem: fromDriver, screen } = readDriverReport(copy);
  // Asked before the coverage is mapped, which reads the copy too.
  const accessed = copy.accessed();
  const elapsed = (): number => Math.round(performance.now() - started);
  try {
    const { dumps: written, ...coverage } = await collectCoverage(dumps, copy, scenario, context);
    const problem = explain(ending, miss, fromDriver) ?? coverage.missing;
    if (problem === undefined) context.reports?.add(written, copy);
    return { problem, ending, screen, coverage, accessed, durationMs: elapsed() };
  } catch (error) {
    // Where the gate had to kill a process, that explains the damage, and the scenario has failed.
    const wasKilled = ending.cause !== "exit" || ending.survivors.length > 0 || fromDriver !== undefined;
    const problem = explain(ending, miss, fromDriver);
    if (!(error instanceof DamagedCoverage) || !wasKilled || problem === undefined) throw error;
    return { problem, ending, screen, durationMs: elapsed() };
  }
}

/**
 * The driver's account is the most precise, unless the output limit cut the run short. At a timeout it says
 * what the driver was waiting for.
 */
function explain(
  { cause }: RunResult,
  miss: string | undefined,
  fromDriver: string | undefined,
): string | undefined {
  if (fromDriver === undefined || cause === "output") return miss;
  return cause === "time" ? `${fromDriver}, and ${miss}` : fromDriver;
}

export function outputOf({ ending, screen }: Attempt): string {
  if (screen !== undefined) return screen === "" ? "The screen is empty." : `The screen:\n${screen}`;
  return ending
    ? [ending.stdout, ending.stderr]
        // Node's internal stack frames would push the error's message out of the last lines.
        .map((it) => lastLines(it.slice(-20_000).replace(/^ +at .*\bnode:internal\/.*\n/gm, ""), 12))
        .filter(Boolean)
        .join("\n")
    : "";
}
