import type { Finding } from "#core";
import type { CheckResult } from "#fitness-gate";
import type { Entry, Ledger, Query } from "#ledger";

export type VerdictEntry = Entry<{
  base?: string;
  head?: string;
  partial?: boolean;
  checks: Pick<CheckResult, "name" | "status">[];
  findings: Pick<Finding, "rule" | "severity" | "check" | "file" | "symbol" | "message">[];
}>;

export const REFUSED = ["reject", "review"];

/** The gate's verdicts, without those on an empty range. */
export function* readVerdicts(ledger: Ledger, query: Query = {}): Generator<VerdictEntry> {
  for (const entry of ledger.entries<Partial<VerdictEntry["data"]>>({ ...query, kind: "verdict" })) {
    const { checks = [], findings = [] } = entry.data;
    if (findings.length === 0 && checks.every(({ status }) => status === "skipped")) continue;
    yield { ...entry, data: { ...entry.data, checks, findings } };
  }
}

export function blockingFindings({ status = "", data }: VerdictEntry): VerdictEntry["data"]["findings"] {
  return REFUSED.includes(status) ? data.findings.filter(({ severity }) => severity !== "note") : [];
}
