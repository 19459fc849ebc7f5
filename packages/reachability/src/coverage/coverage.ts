import type { Checkout } from "#runner";
import type { Probes } from "../probes/instrument.js";
import type { ProbedRuntime } from "../probes/logs.js";
import type { Production } from "../production.js";
import type { FunctionsByFile } from "../records.js";
import type { Sources } from "../sources.js";

export interface CoverageContext {
  checkout: Checkout;
  sources: Sources;
  production: Production;
  /** Present when the checkout has probes. Then only they are read, and not V8's coverage. */
  probes?: Probes;
}

/** What one run of a scenario proves. */
export interface Coverage {
  /** Each source file that was loaded, with the `start` of its functions that ran. */
  ran: FunctionsByFile;
  /** As in a `Footprint`. `scripts` is empty when some process may have run more than is known. */
  entered: FunctionsByFile;
  scripts: Map<string, string[]>;
  /** Whether a process that counted died of an uncaught exception. */
  crashed: boolean;
  /** Scripts of the project that could not be tied to their source, and whether one was a main script. */
  unmapped: Map<string, boolean>;
  /** The processes that did not count, each with the reason. */
  ignored: string[];
  /** V8's coverage files of the processes that counted. */
  dumps: Buffer[];
  /** Whether no process, counted or not, was seen to load the project's code. */
  isEmpty: boolean;
  /** Set when it started a runtime that only probes can measure. */
  probedRuntime: ProbedRuntime | undefined;
  /** Why coverage is missing, if it is. Completes "The scenario ...". */
  missing: string | undefined;
}

export function emptyCoverage(): Coverage {
  return {
    ran: new Map(),
    entered: new Map(),
    scripts: new Map(),
    crashed: false,
    unmapped: new Map(),
    ignored: [],
    dumps: [],
    isEmpty: true,
    probedRuntime: undefined,
    missing: undefined,
  };
}
