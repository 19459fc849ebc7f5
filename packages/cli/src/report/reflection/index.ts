import type { AbilityReport, Reflection, StudyReport } from "#evolution";
import { radarChart, verdictChart } from "./charts.js";
import { escape, renderHtml, type Charts } from "./html.js";
import { outlineOf, outlineOfAbilities, outlineOfStudy, type Outline } from "./outline.js";
import { scoreCharts } from "./scores.js";
import { renderMarkdown, renderTerminal } from "./text.js";

export function renderReflection(format: string, reflection: Reflection): string {
  const charts = {
    abilities: radarChart(reflection),
    verdicts: verdictChart(reflection),
    scores: scoreCharts(reflection, escape),
  };
  return render(format, outlineOf(reflection), charts);
}

export function renderAbilities(format: string, report: AbilityReport): string {
  return render(format, outlineOfAbilities(report), { abilities: radarChart(report) });
}

export function renderStudy(format: string, report: StudyReport): string {
  return render(format, outlineOfStudy(report), {});
}

function render(format: string, outline: Outline, charts: Charts): string {
  if (format === "html") return renderHtml(outline, charts);
  return format === "markdown" ? renderMarkdown(outline) : renderTerminal(outline);
}
