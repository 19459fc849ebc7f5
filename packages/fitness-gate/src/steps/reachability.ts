import type { StepContext, StepResult } from "../step.js";

export function reachabilityStep(_context: StepContext): Promise<StepResult> {
  return Promise.resolve({ status: "off", summary: "not built yet", findings: [] });
}
