import { listSome, printable } from "#core";
import type { VerdictData } from "#fitness-gate";
import type { Entry } from "#ledger";

const LONGEST_CELL = 120;

/** One line for each entry: when, what, how it ended, how long it took, who and why. */
export function renderEntries(entries: readonly Entry[]): string {
  const rows = entries.map((entry) =>
    [
      `#${entry.id}`,
      new Date(entry.at).toISOString().replace(/\.\d+/, ""),
      entry.kind,
      entry.status ?? "",
      subjectOf(entry).replace(/^([0-9a-f]{12})[0-9a-f]{28,}$/, "$1"),
      entry.durationMs === undefined ? "" : `${entry.durationMs} ms`,
      entry.actor?.replace(/^.*<(.+)>$/, "$1") ?? "",
      [entry.reason, rulesOf(entry)].filter(Boolean).join(" "),
    ].map((cell) => printable(cell.length > LONGEST_CELL ? `${cell.slice(0, LONGEST_CELL)}…` : cell)),
  );
  const widths =
    rows[0]?.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]!.length), 0)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at]!))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** A reader knows a verdict by its commit, not by its tree. */
function subjectOf({ kind, subject, data }: Entry): string {
  return (kind === "verdict" ? (data as VerdictData).head : subject) ?? "";
}

function rulesOf({ kind, data }: Entry): string {
  const findings = kind === "verdict" ? ((data as Partial<VerdictData>).findings ?? []) : [];
  const rules = new Set(findings.filter(({ severity }) => severity !== "note").map(({ rule }) => rule));
  return rules.size > 0 ? `[${listSome([...rules])}]` : "";
}
