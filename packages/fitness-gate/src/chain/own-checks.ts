import { z } from "zod";
import {
  changedFiles,
  decodeText,
  explainIssue,
  GateError,
  readSnapshot,
  readTreeFile,
  type Finding,
} from "#core";
import { CHECK_NAMES } from "../report.js";
import type { Step, StepContext } from "../step.js";

export interface CheckContext {
  /** The repository's root. Its working tree is not what is judged: read files with `readFile`. */
  readonly cwd: string;
  readonly base: string | undefined;
  readonly head: string;
  readonly changes: readonly { path: string; status: "added" | "modified" | "deleted" }[];
  /** A file of the judged tree, or of base. `undefined` when it has none. */
  readonly readFile: (path: string, side?: "base" | "judged") => Promise<string | undefined>;
  /** False when the kernel check failed. A check must then run none of the patch's code. */
  readonly mayExecute: boolean;
  readonly signal: AbortSignal | undefined;
}

/** `rule` defaults to the check's name, and `severity` to `reject`. */
export type CheckFinding = Pick<Finding, "message"> & Partial<Omit<Finding, "check">>;

type CheckFunction = (context: CheckContext) => readonly CheckFinding[] | Promise<readonly CheckFinding[]>;

/** A harness's own link of the chain. A bare function goes by its name. One that throws cannot judge. */
export type Check = CheckFunction | { name: string; run: CheckFunction };

const findingsSchema = z.array(
  z.object({
    rule: z.string().min(1).optional(),
    severity: z.enum(["reject", "review", "note"]).default("reject"),
    file: z.string().optional(),
    line: z.int().positive().optional(),
    symbol: z.string().optional(),
    message: z.string().min(1),
    fix: z.string().default("Mend what the message names."),
    evidence: z.record(z.string(), z.unknown()).default({}),
  }),
);

export function ownSteps(checks: readonly Check[]): Map<string, Step> {
  const steps = new Map<string, Step>();
  for (const [index, check] of checks.entries()) {
    const run = typeof check === "function" ? check : check?.run?.bind(check);
    if (typeof run !== "function") {
      throw new GateError(
        `checks[${index}] is not a check.`,
        "Pass a function, or an object with `name` and `run`.",
      );
    }
    const name = check.name || `check-${index + 1}`;
    if (steps.has(name) || [...CHECK_NAMES, "gate"].includes(name)) {
      throw new GateError(
        `The name "${name}" of checks[${index}] is taken.`,
        "Give each check a name of its own.",
      );
    }
    steps.set(name, async (context) => ({ findings: await runOwnCheck(name, run, context) }));
  }
  return steps;
}

async function runOwnCheck(name: string, run: CheckFunction, context: StepContext): Promise<Finding[]> {
  const checkContext = await context.once(describePatch);
  let answer: unknown;
  try {
    answer = await untilAborted(Promise.resolve(run(checkContext)), context.signal);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new GateError(`The check "${name}" threw: ${reason}`, "Mend that check in the harness.", { cause });
  }
  const result = findingsSchema.safeParse(answer, { reportInput: true });
  if (result.success)
    return result.data.map((finding) => ({ ...finding, rule: finding.rule ?? name, check: name }));
  const { cause } = explainIssue(findingsSchema, result.error.issues);
  throw new GateError(
    `The check "${name}" returned no list of findings: ${cause}`,
    "Return [] when it passes.",
  );
}

/** A check that ignores the signal must not keep the run, and its checkout, alive. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((done, fail) => {
    const abort = (): void => fail(signal?.reason);
    signal?.addEventListener("abort", abort, { once: true });
    void work.then(done, fail).finally(() => signal?.removeEventListener("abort", abort));
    if (signal?.aborted) abort();
  });
}

async function describePatch({ patch, mayExecute, signal }: StepContext): Promise<CheckContext> {
  const { repository, base, head, before, after } = patch;
  const changes = changedFiles(await readSnapshot(repository, before), await readSnapshot(repository, after));
  return {
    cwd: repository.root,
    base,
    head,
    changes: changes.map((it) => ({
      path: it.path,
      status: !it.before ? "added" : it.after ? "modified" : "deleted",
    })),
    async readFile(path, side) {
      const bytes = await readTreeFile(repository, side === "base" ? before : after, path);
      return bytes && decodeText(bytes);
    },
    mayExecute,
    signal,
  };
}
