import type { Finding, Patch } from "#core";
import type { Policy } from "./policy/schema.js";

/** What a link of the chain is given. A link throws `GateError` when it cannot judge. */
export interface StepContext {
  readonly patch: Patch;
  /** The judged tree's policy when the kernel check passed, else base's. */
  readonly policy: Policy;
  /** Absent when the patch brings the first policy. */
  readonly basePolicy: Policy | undefined;
  /** False when the kernel check failed, after a conflict, and wherever nothing may be executed. */
  readonly mayExecute: boolean;
  /** Whether caches under the state directory may be read and written. */
  readonly cache: boolean;
  readonly signal: AbortSignal | undefined;
  progress(message: string): void;
  /** Calls `make` once in a run, so that links can share a result such as the built checkout. */
  once<T>(make: (context: StepContext) => T): T;
  /** Called when the run ends, however it ends. */
  defer(cleanUp: () => Promise<void>): void;
}

export interface StepResult {
  findings: Finding[];
  /** Left out when the link ran: `passed` or `failed` then follows from its findings. */
  status?: "off" | "skipped";
  summary?: string;
  details?: Record<string, unknown>;
  /** Findings that the patch did not cause. They are reported only where an expired waiver covered them. */
  standing?: Finding[];
  /** From reachability: each source file that a scenario loaded, with the symbols that ran. */
  ran?: ReadonlyMap<string, ReadonlySet<string>>;
}

export type Step = (context: StepContext) => Promise<StepResult>;

/** The kernel check comes first and decides whose policy governs, so it is given none. */
export interface KernelContext {
  readonly patch: Patch;
  /** A commit whose ancestors are never judged again. */
  readonly trustedCommit: string | undefined;
}

export interface KernelResult extends StepResult {
  /** Which of the run's findings a person's approval clears, each with that person's principal. */
  approved(findings: readonly Finding[]): Promise<Map<Finding, string>>;
}
