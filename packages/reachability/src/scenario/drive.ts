// The model stub, the requests and the terminal must be inside the sandbox, so a driver runs them there.
import { realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedFile, shellWord } from "#core";
import type { Command, Copy } from "#runner";
import type { Job, TerminalSize } from "../injected/job.mjs";
import { listOf, type ScenarioSettings } from "../settings.js";
import { isServer, isStopped } from "./expectations.js";
import { pathInCopy, readInside, seedsOf } from "./files.js";
import type { Scenario } from "./schema.js";
import { copyTerminalLibraries } from "./terminal-libraries.js";

const [JOB_FILE, PROBLEM_FILE, SCREEN_FILE] = ["job.json", "problem", "screen"];

export function needsDriver({ model, steps, server, terminal }: Scenario): boolean {
  return [model, steps, server, terminal].some(Boolean);
}

/** Whether `{modelUrl}` stands anywhere in a value. */
export function hasModelUrl(value: unknown): boolean {
  return JSON.stringify(value).includes("{modelUrl}");
}

export function terminalSize({ terminal }: Pick<Scenario, "terminal">): TerminalSize | undefined {
  const { columns = 80, rows = 24 } = typeof terminal === "object" ? terminal : {};
  return terminal ? { columns, rows } : undefined;
}

/** The command that has the driver run `program`. */
export function throughDriver(
  { line, input = "", env = {}, ...limits }: Command,
  scenario: Scenario,
  settings: ScenarioSettings,
  copy: Copy,
  dumps: string,
): Command {
  const size = terminalSize(scenario);
  const job: Job = {
    line,
    input,
    env,
    steps: scenario.steps ?? [],
    server: isServer(scenario) ? { ...scenario.server, variable: settings.port ?? "PORT" } : undefined,
    model: scenario.model && {
      replies: scenario.model,
      variables: listOf(settings.modelUrl),
      files: Object.entries(seedsOf(scenario))
        .filter(([path, content]) => !path.endsWith("/") && hasModelUrl(content))
        .map(([path]) => pathInCopy(copy, path)),
    },
    terminal: size && {
      ...size,
      libraries: copyTerminalLibraries(join(copy.scratch, "terminal")),
      screenFile: join(copy.scratch, SCREEN_FILE),
      expected: scenario.expect?.screen,
    },
    stops: isStopped(scenario),
    dumps,
    problemFile: join(copy.scratch, PROBLEM_FILE),
  };
  writeFileSync(join(copy.scratch, JOB_FILE), JSON.stringify(job));
  return { ...limits, line: driverLine("driver", copy) };
}

/** The command line that gives the job of a copy to one of the drivers. */
export function driverLine(driver: "driver" | "live-driver", { scratch }: Copy, args: string[] = []): string {
  const script = installedFile(`packages/reachability/dist/injected/${driver}.mjs`);
  return [realpathSync(process.execPath), script, join(scratch, JOB_FILE), ...args].map(shellWord).join(" ");
}

/** What the driver says went wrong, or was waiting for, and the last screen. */
export function readDriverReport({ scratch }: Copy): {
  problem: string | undefined;
  screen: string | undefined;
} {
  return {
    problem: readInside(scratch, join(scratch, PROBLEM_FILE), 100_000)?.toString() || undefined,
    screen: readInside(scratch, join(scratch, SCREEN_FILE), 4_000_000)?.toString(),
  };
}
