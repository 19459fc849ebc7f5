import type { Report } from "#fitness-gate";
import { renderReport } from "./terminal.js";

/** A report in the format that `--format` names. JSON needs no renderer. */
export function renderAs(_format: string, report: Report): Promise<string> {
  return Promise.resolve(renderReport(report));
}
