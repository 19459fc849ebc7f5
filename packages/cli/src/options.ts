// Options that several commands share.
import { GateError } from "#core";
import type { Option, Options } from "./command.js";

export const BASE = {
  type: "string",
  describe: "The trusted revision (default: the protected branch)",
} satisfies Option;

export const ONLY = {
  type: "string",
  array: true,
  describe: "Run only some of kernel,patch,orphans,reachability,tests,fitness",
} satisfies Option;

export const ENTRY = {
  type: "string",
  array: true,
  describe: "A glob of the entry points, in place of the inferred ones",
} satisfies Option;

export const CACHE = {
  type: "boolean",
  default: true,
  describe: "Use the caches; --no-cache turns them off",
} satisfies Option;

export const ALL_FINDINGS = {
  type: "boolean",
  describe: "List every finding, however many",
} satisfies Option;

export const SINCE = {
  type: "string",
  describe: "Only since this date, or an age such as 30m, 12h or 7d",
} satisfies Option;

export const USER = {
  type: "string",
  describe: "Act for this user of the agent (default: shared records only)",
} satisfies Option;

export const ATTRIBUTION = {
  reason: { type: "string", required: true, describe: "Why, for the ledger" },
  actor: { type: "string", describe: "Who asks (default: FITNESS_GATE_ACTOR, else git's committer)" },
} satisfies Options;

/** `--only a,b --only c` gives three values. The library that takes them refuses an unknown one. */
export function splitCommas<Value extends string>(lists: readonly string[] | undefined): Value[] | undefined {
  return lists?.flatMap((list) => list.split(",")).map((value) => value.trim() as Value);
}

export function usageError(cause: string): GateError {
  return new GateError(cause.replace(/\s*\n\s*/g, " "), "Add --help to see the commands and their options.");
}
