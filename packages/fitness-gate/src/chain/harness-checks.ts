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
import type { CheckDefinition, CheckInput } from "../checks/definition.js";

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

/** A harness's own check. A bare function goes by its name. One that throws cannot judge. */
export type Check = CheckFunction | { name: string; run: CheckFunction };

const findingsSchema = z.array(
  z.object({
    rule: z.string().min(1).optional(),
    severity: z.enum(["reject", "review", "note"]).default("reject"),
    file: z.string().optional(),
    line: z.int().positive().optional(),
    symbol: z.string().optional(),
    message: z.string().min(1),
    fix: z.string().default("Fix what the message names."),
    evidence: z.record(z.string(), z.unknown()).default({}),
  }),
);

/** Gives a harness's checks the shape of the gate's own, whose names are `reserved`. */
export function defineHarnessChecks(
  checks: readonly Check[],
  reserved: readonly string[],
): CheckDefinition[] {
  const taken = new Set([...reserved, "gate"]);
  return checks.map((check, index) => {
    const run = typeof check === "function" ? check : check?.run?.bind(check);
    if (typeof run !== "function") {
      throw new GateError(
        `checks[${index}] is not a check.`,
        "Pass a function, or an object with `name` and `run`.",
      );
    }
    const name = check.name || `check-${index + 1}`;
    if (taken.has(name)) {
      throw new GateError(
        `The name "${name}" of checks[${index}] is taken.`,
        "Give each check a name of its own.",
      );
    }
    taken.add(name);
    return {
      name,
      kind: "dynamic",
      rules: {},
      keys: {},
      run: async (input) => ({ findings: await runHarnessCheck(name, run, input) }),
    };
  });
}

async function runHarnessCheck(name: string, run: CheckFunction, input: CheckInput): Promise<Finding[]> {
  const context = await contextOf(input);
  let answer: unknown;
  try {
    answer = await untilAborted(Promise.resolve(run(context)), context.signal);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new GateError(`The check "${name}" threw: ${reason}`, "Fix that check in the harness.", { cause });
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

async function contextOf({ patch, checkout }: CheckInput): Promise<CheckContext> {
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
    mayExecute: checkout !== undefined,
    signal: repository.signal,
  };
}
