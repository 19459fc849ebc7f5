import { renderForAgent, type Report } from "#fitness-gate";
import { renderReport } from "./terminal.js";

const RENDERERS: Record<string, (report: Report) => string | Promise<string>> = {
  agent: renderForAgent,
  github: async (report) => (await import("./github.js")).publishToGitHub(report),
  markdown: async (report) => (await import("./markdown.js")).renderMarkdown(report),
  sarif: async (report) => (await import("./sarif.js")).renderSarif(report),
};

/** A report in the format that `--format` names. JSON needs no renderer. */
export async function renderAs(format: string, report: Report): Promise<string> {
  return (RENDERERS[format] ?? renderReport)(report);
}
