import { describeRunFailure, type RunResult } from "#runner";
import { missingFrom } from "../injected/text.mjs";
import type { Scenario } from "./schema.js";

export function isServer({ server, steps = [] }: Scenario): boolean {
  return server !== undefined || steps.some((step) => "path" in step);
}

/** Whether the program is stopped after the last step. One at a terminal is, unless it is expected to exit. */
export function isStopped(scenario: Scenario): boolean {
  const { terminal, steps = [], expect } = scenario;
  return isServer(scenario) || (Boolean(terminal) && steps.length > 0 && expect?.exitCode === undefined);
}

/** The first expectation that a run missed. Completes "The scenario ...". */
export function firstMiss(
  scenario: Scenario,
  ending: RunResult,
  anyStatus: boolean,
  readFile: (path: string) => string | undefined,
): string | undefined {
  const { exitCode, files = {}, ...streams } = scenario.expect ?? {};
  const problem = describeRunFailure(ending, exitCode ?? (anyStatus ? ending.status : 0));
  if (problem !== undefined) return problem;
  for (const [stream, name] of [
    ["stdout", "output"],
    ["stderr", "error"],
  ] as const) {
    const missing = missingFrom(ending[stream], streams[stream]);
    if (missing !== undefined) return `did not print ${missing} on standard ${name}`;
  }
  for (const [path, expected] of Object.entries(files)) {
    const text = readFile(path);
    if (expected === null && text !== undefined) return `left ${path}, which must not exist`;
    if (expected === null) continue;
    if (text === undefined) return `did not write ${path}`;
    const missing = missingFrom(text, expected);
    if (missing !== undefined) return `did not write ${missing} to ${path}`;
  }
  return undefined;
}
