import { cannotJudge, GateError, listSome, nearest, unique, type Finding, type Patch } from "#core";
import { CHECK_NAMES, type CheckName } from "../checks/index.js";
import type { Policy } from "../policy/schema.js";
import { findActor, recordVerdict, type Attribution } from "../record.js";
import type { Progress, Report } from "../report.js";
import { pruneAfterVerdict } from "../retention.js";
import { saveReport } from "../saved-reports.js";
import { createFinding } from "../verdict/rules.js";
import { verdictOf, worstFirst, worstVerdict } from "../verdict/verdict.js";
import { runChain } from "./chain.js";
import { resultOf, skippedRun } from "./check-run.js";
import { defineHarnessChecks, type Check } from "./harness-checks.js";
import { checksInForce, readPolicies } from "./policies.js";

export interface JudgeOptions extends Attribution {
  only?: readonly CheckName[];
  /** False where none of the patch's code may run, whatever the kernel check says. */
  execute?: boolean;
  /** Head stands for uncommitted work. */
  uncommitted?: boolean;
  cache?: boolean;
  trustedCommit?: string;
  /** The static checks follow the judged policy, as they will once a person has signed for it. */
  preview?: boolean;
  checks?: readonly Check[];
  onProgress?: (progress: Progress) => void;
}

/** Runs the chain on a patch. What keeps it from judging is in the report; only an abort throws. */
export async function judgePatch(patch: Patch, options: JudgeOptions = {}): Promise<Report> {
  const started = performance.now();
  const { only = CHECK_NAMES, execute = true, uncommitted = false } = options;
  const actor = options.actor ?? findActor(patch.repository);
  let judgement: Judgement;
  try {
    judgement = await judge(patch, options);
  } catch (error) {
    patch.repository.signal?.throwIfAborted();
    const checks = CHECK_NAMES.map((name) => resultOf(skippedRun(name, "the gate cannot judge"), []));
    judgement = { checks, findings: [cannotJudge(error)], notices: [] };
  }
  const { checks, findings, notices, executed, retention, inForce = checksInForce() } = judgement;
  const report: Report = {
    version: 1,
    verdict: worstVerdict(findings.map(verdictOf)),
    ...(patch.base === undefined ? {} : { base: patch.base }),
    head: patch.head,
    tree: patch.after,
    partial: uncommitted || !execute || inForce.some((name) => !only.includes(name as CheckName)),
    checks,
    findings: worstFirst(findings),
    notices,
    durationMs: Math.round(performance.now() - started),
  };
  const record = { actor: await actor, reason: options.reason };
  const shown = recordVerdict(patch.repository, report, record);
  if (retention) shown.notices.push(...(await pruneAfterVerdict(patch.repository, retention)));
  if (executed) await saveReport(patch.repository, shown);
  return shown;
}

type Judgement = Pick<Report, "checks" | "findings" | "notices"> & {
  executed?: boolean;
  /** The checks without which the verdict is partial. */
  inForce?: string[];
  retention?: Policy["ledger"];
};

async function judge(patch: Patch, options: JudgeOptions): Promise<Judgement> {
  const { execute = true, cache = true, preview = false, trustedCommit, onProgress } = options;
  const only = wantedChecks(options.only);
  const policies = await readPolicies(patch);
  const inForce = checksInForce(policies.base, policies.judged);
  const harnessChecks = defineHarnessChecks(options.checks ?? [], inForce);
  const harnessNames = harnessChecks.map(({ name }) => name);
  const wanted = new Set([...only.filter((name) => inForce.includes(name)), ...harnessNames]);
  if (patch.commits.length === 0) {
    const checks = unique([...CHECK_NAMES, ...harnessNames]).map((name) =>
      resultOf(skippedRun(name, "nothing to judge"), []),
    );
    return { checks, findings: [], notices: ["There is nothing to judge: base already holds head."] };
  }

  const settings = { wanted, harnessChecks, execute, cache, preview, trustedCommit, onProgress };
  const chain = await runChain(patch, policies, settings);
  const findings = [...conflictFindings(patch), ...chain.findings];
  const { error } = policies;
  if (error && !findings.some(({ message }) => message === error.message)) findings.push(cannotJudge(error));
  return {
    checks: chain.runs.map((run) => resultOf(run, findings)),
    findings,
    notices: [],
    executed: chain.executed,
    inForce,
    retention: policies.base?.ledger,
  };
}

function conflictFindings({ conflicts }: Patch): Finding[] {
  if (!conflicts) return [];
  const message = `Head conflicts with base${conflicts.length > 0 ? ` in ${listSome(conflicts)}` : ""}.`;
  const fix = "Rebase onto the protected branch, or merge it, and resolve the conflict.";
  return [createFinding("merge-conflict", { file: conflicts[0], message, fix, evidence: { conflicts } })];
}

function wantedChecks(only: readonly string[] = CHECK_NAMES): string[] {
  const valid = `The checks are: ${CHECK_NAMES.join(", ")}.`;
  if (!Array.isArray(only) || only.length === 0) throw new GateError("`only` lists no check.", valid);
  for (const name of only as string[]) {
    if (CHECK_NAMES.includes(name as CheckName)) continue;
    throw new GateError(`Unknown check "${name}".`, `Did you mean "${nearest(name, CHECK_NAMES)}"? ${valid}`);
  }
  return only;
}
