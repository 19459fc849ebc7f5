import type { Policy } from "#fitness-gate";
import type { Diagnosis } from "./diagnosis.js";

const MEANINGS = {
  all: 'The policy demands "all": every new function must run in a scenario.',
  measured:
    'The policy demands "measured": a new function must run only if code that the scenarios reach calls it. `fitness-gate reach` shows how much that is.',
};

const OFF: Diagnosis = {
  status: "warning",
  message: 'The policy has no "commands", so nothing checks that new code runs.',
  fix: "Add a command that starts the program, and run `fitness-gate scenario record NAME`.",
};

/** A policy that names a demand has chosen it. One that names none may be older than the key. */
export function diagnoseDemand({
  commands = {},
  scenarios,
}: Pick<Policy, "commands" | "scenarios">): Diagnosis[] {
  if (Object.keys(commands).length === 0) return [OFF];
  if (scenarios?.demand) return [{ status: "ok", message: MEANINGS[scenarios.demand] }];
  return [
    {
      status: "warning",
      message:
        "Every new function must run in a scenario, even one inside old code that no scenario reaches.",
      fix: 'Set "demand": "measured" under "scenarios" in the policy, so that a patch answers only for its own wiring. "all" keeps things as they are.',
    },
  ];
}
