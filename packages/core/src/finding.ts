import { RULES, type RuleName } from "./rules/index.js";
import type { Severity } from "./rules/rule.js";

export interface Finding {
  rule: string;
  severity: Severity;
  /** The check that produced it. */
  check: string;
  /** Relative to the repository root, with forward slashes. */
  file?: string;
  line?: number;
  symbol?: string;
  message: string;
  fix: string;
  evidence: Record<string, unknown>;
}

export type FindingDetails = Omit<Finding, "rule" | "check" | "severity" | "evidence"> &
  Partial<Pick<Finding, "severity" | "evidence">>;

/** A finding of a built-in rule, with the rule's check and default severity. */
export function createFinding(rule: RuleName, details: FindingDetails): Finding {
  const { file, line, symbol, message, fix, evidence = {}, severity = RULES[rule].severity } = details;
  return {
    rule,
    severity,
    check: RULES[rule].check,
    ...(file === undefined ? {} : { file }),
    ...(line === undefined ? {} : { line }),
    ...(symbol === undefined ? {} : { symbol }),
    message,
    fix,
    evidence,
  };
}

export function blocks(finding: Finding): boolean {
  return finding.severity !== "note";
}
