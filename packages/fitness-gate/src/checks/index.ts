import { fitnessCheck } from "./fitness.js";
import { kernelCheck } from "./kernel.js";
import { orphansCheck } from "./orphans.js";
import { patchCheck } from "./patch.js";
import { reachabilityCheck } from "./reachability.js";
import { testsCheck } from "./tests.js";

/** The chain, in the order of the report. The policy's schema and the table of rules are made from this list. */
export const CHECKS = [
  kernelCheck,
  patchCheck,
  orphansCheck,
  reachabilityCheck,
  testsCheck,
  fitnessCheck,
] as const;

export type CheckName = (typeof CHECKS)[number]["name"];

export const CHECK_NAMES: readonly CheckName[] = CHECKS.map(({ name }) => name);
