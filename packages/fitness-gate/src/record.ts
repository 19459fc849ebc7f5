import { userInfo } from "node:os";
import { describeFailure, mask, plural, type Finding, type Repository } from "#core";
import type { MetricScore } from "#fitness";
import { Ledger } from "#ledger";
import type { CheckResult, Report } from "./report.js";

/** The data of a `verdict` entry, whose subject is the judged tree. */
export interface VerdictData extends Pick<Report, "base" | "head" | "partial"> {
  checks: Pick<CheckResult, "name" | "status" | "summary" | "durationMs">[];
  findings: Omit<Finding, "evidence" | "fix">[];
  /** The totals of the fitness check, where it gave any. */
  scores?: MetricScore[] | undefined;
}

export interface Attribution {
  /** Who asks. Default: `FITNESS_GATE_ACTOR`, else git's committer, else the account. */
  actor?: string;
  /** Why, for the ledger. */
  reason?: string;
}

const MOST_FINDINGS = 200;

export async function findActor(repository: Repository): Promise<string> {
  if (process.env.FITNESS_GATE_ACTOR) return process.env.FITNESS_GATE_ACTOR;
  try {
    const identity = await repository.text(["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"], {
      allow: [128],
    });
    return identity.replace(/ \d+ [+-]\d+$/, "") || userInfo().username;
  } catch {
    return "unknown";
  }
}

/**
 * Gives the report as it may be shown, masked, and adds it to the ledger. A ledger that cannot be
 * written, as in a read-only clone, changes no verdict: the report says so, and `land` refuses.
 */
export function recordVerdict(
  repository: Repository,
  unmasked: Report,
  { actor, reason }: Attribution,
): Report {
  const report = mask(unmasked);
  const { verdict: status, tree: subject, durationMs, notices } = report;
  try {
    const ledger = new Ledger(repository.stateDir);
    const repeats = earlierRefusals(ledger, report);
    if (repeats > 0) {
      notices.push(
        `You are repeating yourself: this tree was already refused on this base (${plural(repeats, "time")}). ` +
          "It was judged again, and refused again. Change the patch, or ask a person.",
      );
    }
    ledger.append({ kind: "verdict", actor, reason, subject, status, durationMs, data: summarise(report) });
  } catch (error) {
    const { message, remedy } = describeFailure(error);
    notices.push(`This verdict was not recorded. ${message} ${remedy}`);
  }
  return report;
}

function earlierRefusals(ledger: Ledger, { verdict, tree, base, findings }: Report): number {
  if (verdict === "approve" || tree === undefined || onlyFailed(findings)) return 0;
  return ledger
    .list<VerdictData>({ kind: "verdict", subject: tree })
    .filter(({ status, data }) => status !== "approve" && data.base === base && !onlyFailed(data.findings))
    .length;
}

/** A gate that could not judge has refused nothing, and trying again is right. */
function onlyFailed(findings: VerdictData["findings"]): boolean {
  return findings.every(({ rule, severity }) => severity === "note" || rule === "cannot-judge");
}

function summarise({ base, head, partial, checks, findings }: Report): VerdictData {
  // With a cap on each rule, a flood of one hides no other.
  const seen = new Map<string, number>();
  const kept = findings.filter(
    ({ rule }) => seen.set(rule, (seen.get(rule) ?? 0) + 1).get(rule)! <= MOST_FINDINGS,
  );
  return {
    base,
    head,
    partial,
    checks: checks.map(({ name, status, summary, durationMs }) => ({ name, status, summary, durationMs })),
    scores: checks.find(({ name }) => name === "fitness")?.details?.scores as VerdictData["scores"],
    findings: kept.map(({ rule, severity, check, file, line, symbol, message }) => ({
      rule,
      severity,
      check,
      file,
      line,
      symbol,
      message: message.slice(0, 1000),
    })),
  };
}
