import { printable } from "#core";

/** Aligned lines, each indented so that no cell can pose as a line of the gate's own. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0]?.map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]!.length), 0));
  return cells.map((row) => `  ${row.map((cell, at) => cell.padEnd(widths![at]!)).join("  ")}`.trimEnd());
}
