import { availableParallelism } from "node:os";
import { unique } from "#core";
import { DamagedCoverage } from "./coverage/dumps.js";
import { measureScenario } from "./probes/measure.js";
import type { ScenarioRecord, ScenarioResult } from "./records.js";
import { outputOf, type Attempt, type RunContext } from "./scenario/run.js";
import type { Scenario } from "./scenario/schema.js";

export type { ScenarioResult };

/** Which scenarios loaded a source file, and which ran each of its functions, by the function's `start`. */
export interface FileEvidence {
  loadedBy: string[];
  ranBy: Record<number, string[]>;
}

/** What the scenarios of one tree did. Failed scenarios are in it too. */
export interface Measurement {
  scenarios: ScenarioResult[];
  files: Map<string, FileEvidence>;
}

export function measurementOf(records: readonly ScenarioRecord[]): Measurement {
  const files = new Map<string, FileEvidence>();
  for (const { result, ran } of records) {
    for (const [file, starts] of ran) {
      const evidence = files.get(file) ?? { loadedBy: [], ranBy: {} };
      files.set(file, evidence);
      evidence.loadedBy.push(result.name);
      for (const start of starts) (evidence.ranBy[start] ??= []).push(result.name);
    }
  }
  return { scenarios: records.map(({ result }) => result), files };
}

interface NamedScenario {
  name: string;
  scenario: Scenario;
}

export interface Run {
  record: ScenarioRecord;
  /** Scripts that could not be tied to their source, and whether one was a main script. */
  unmapped: ReadonlyMap<string, boolean>;
}

/** Runs scenarios side by side, and gives their runs in the same order. One may be listed several times. */
export async function runScenarios(
  scenarios: readonly NamedScenario[],
  context: RunContext,
  progress: (message: string) => void,
): Promise<Run[]> {
  const { parallel = Math.min(Math.max(availableParallelism(), 2), 8) } = context.settings;
  // Without a network of their own, two servers cannot have the same port.
  const isShared = context.checkout.confinement.kind !== "bubblewrap";
  const mustBeAlone = ({ scenario }: NamedScenario): boolean =>
    isShared && scenario.server?.port !== undefined;
  const runs = new Map<NamedScenario, Run>();
  const running = new Set<NamedScenario>();
  const drain = async (queue: NamedScenario[]): Promise<void> => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      running.add(next);
      const names = [...running].map(({ name }) => name).join(", ");
      progress(`scenario ${runs.size + running.size} of ${scenarios.length}: ${names}`);
      runs.set(next, await runWithRetry(next, context));
      running.delete(next);
    }
  };
  const together = scenarios.filter((it) => !mustBeAlone(it));
  const workers = Array.from({ length: parallel }, () => drain(together).finally(() => together.splice(0)));
  // Every worker must have stopped before a failure lets the checkout be removed.
  await Promise.allSettled(workers);
  await Promise.all(workers);
  await drain(scenarios.filter(mustBeAlone));
  return scenarios.map((it) => runs.get(it)!);
}

async function runWithRetry({ name, scenario }: NamedScenario, context: RunContext): Promise<Run> {
  // A program that kills its child may, by chance, do so while the child writes its coverage.
  const run = (): Promise<Attempt> =>
    measureScenario(scenario, context).catch((error: unknown) => {
      if (error instanceof DamagedCoverage) return measureScenario(scenario, context);
      throw error;
    });
  const first = await run();
  const attempt = first.problem !== undefined && first.ending ? await run() : first;
  const failed = [attempt, first].find(({ problem }) => problem !== undefined);
  const { coverage, accessed, durationMs } = attempt;
  const result: ScenarioResult = {
    name,
    status: failed === undefined ? "passed" : failed === attempt ? "failed" : "flaky",
    ...(failed && { problem: failed.problem, output: outputOf(failed) }),
    ...(failed?.ending?.cause === "time" && { timedOut: true }),
    ...(coverage?.crashed && { crashed: true }),
    ignored: unique(coverage?.ignored ?? []),
    durationMs,
  };
  const ran = coverage?.ran ?? new Map<string, number[]>();
  const footprint = coverage &&
    accessed && {
      // A script may have been loaded from the checkout itself, by a path that the build wrote down.
      accessed: unique([...accessed, ...coverage.scripts.keys()]),
      scripts: coverage.scripts,
      entered: coverage.entered,
    };
  return {
    record: { result, runs: 1, ran, ranAlways: ran, footprint },
    unmapped: coverage?.unmapped ?? new Map(),
  };
}
