import type { z } from "zod";
import type { Finding, Patch, Rule } from "#core";
import type { OrphanResult } from "#orphan-detector";
import type { PatchTrees } from "#project";
import type { Checkout } from "#runner";
import type { ReferenceGraph } from "#source";

/** One check of the chain. `checks/index.ts` lists them. */
export interface CheckDefinition<
  Name extends string = string,
  Keys extends z.ZodRawShape = z.ZodRawShape,
  Output extends CheckOutput = CheckOutput,
> {
  name: Name;
  /** A `static` check only reads the patch, so those run side by side. The `dynamic` ones run in order. */
  kind: "static" | "dynamic";
  /** The rules that its findings name. */
  rules: Readonly<Record<string, Rule>>;
  /** Its part of the policy's schema. */
  keys: Keys;
  /** Without this key in the policy the check is off: no verdict is partial for lack of it, and its name is free. */
  optInKey?: string;
  /** Throws `GateError` when it cannot judge. */
  run(input: CheckInput<z.output<z.ZodObject<Keys>>>): Promise<Output>;
}

/** Infers a check's name, and the type of its policy from its `keys`. */
export function defineCheck<
  const Name extends string,
  Keys extends z.ZodRawShape,
  Output extends CheckOutput,
>(check: CheckDefinition<Name, Keys, Output>): CheckDefinition<Name, Keys, Output> {
  return check;
}

/** What is costly to make. Each is made on first use, and once for all checks. */
export interface SharedInputs {
  /** The project model of base and of the judged tree. */
  readonly project: () => Promise<PatchTrees>;
  /** What the walk from the entry points found. `references` tells who refers to each declaration. */
  readonly callGraph: () => Promise<OrphanResult & { references(): Promise<ReferenceGraph | undefined> }>;
  /** The judged tree, installed and built. Absent when none of the patch's code may run. */
  readonly checkout: (() => Promise<Checkout>) | undefined;
}

export interface CheckInput<Policy = unknown> extends SharedInputs {
  readonly patch: Patch;
  /** The judged tree's policy when the kernel's signatures hold, else base's. */
  readonly policy: Policy;
  /** Absent when the patch brings the first policy. */
  readonly basePolicy: Policy | undefined;
  /** What the checks that have already ended found. */
  readonly earlier: readonly Finding[];
  /** A commit whose ancestors are never judged again. */
  readonly trustedCommit: string | undefined;
  /** Whether the caches under the git directory may be read and written. */
  readonly cache: boolean;
  readonly progress: (message: string) => void;
}

export interface CheckOutput {
  findings: Finding[];
  /** Left out when the check ran: `passed` or `failed` then follows from its findings. */
  status?: "off" | "skipped";
  summary?: string;
  details?: Record<string, unknown>;
  /** Findings that the patch did not cause. They are reported only where an expired waiver covered them. */
  standing?: Finding[];
  /** Each source file that a scenario loaded, with the symbols that ran. */
  ran?: ReadonlyMap<string, ReadonlySet<string>>;
}

/** The summary of a dynamic check that was given no checkout. */
export const NOT_EXECUTED = "none of the patch's code may run";
