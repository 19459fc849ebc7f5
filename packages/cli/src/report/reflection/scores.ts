// The fitness check's scores over the landings: as text, and as a drawing.
import type { Reflection } from "#evolution";

type History = Reflection["scores"][number];

const BARS = "▁▂▃▄▅▆▇█";
const PLOT = { width: 860, height: 150, left: 72, right: 16, top: 30, bottom: 14 };

/** The first landing's base comes first, so that even one landing shows a change. */
function pointsOf({ landings }: History): { label: string; score: number }[] {
  const start = landings[0]?.base;
  const landed = landings.map(({ commit, score }) => ({ label: commit.slice(0, 9), score }));
  return start === undefined ? landed : [{ label: "before", score: start }, ...landed];
}

/** Each score's place between the lowest, 0, and the highest, 1. */
function sharesOf(scores: readonly number[]): number[] {
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  return scores.map((score) => (high === low ? 0.5 : (score - low) / (high - low)));
}

export function scoreTables({ scores: histories }: Reflection): { head: string[]; rows: string[][] }[] {
  const rows = histories.map((history) => {
    const scores = pointsOf(history).map(({ score }) => score);
    const plot = sharesOf(scores).map((share) => BARS[Math.round(share * (BARS.length - 1))]);
    const { metric, better, landings } = history;
    return [metric, better, landings.length, scores[0], scores.at(-1), plot.join("")].map(String);
  });
  return rows.length > 0
    ? [{ head: ["Metric", "Better", "Landings", "First", "Latest", "Trend"], rows }]
    : [];
}

/** One line chart for each metric. A metric's name comes from the policy, so it goes through `escape`. */
export function scoreCharts({ scores }: Reflection, escape: (text: string) => string): string {
  return scores.map((history) => lineChart(history, escape)).join("\n");
}

function lineChart(history: History, escape: (text: string) => string): string {
  const { width, height, left, right, top, bottom } = PLOT;
  const points = pointsOf(history);
  const scores = points.map(({ score }) => score);
  const places = sharesOf(scores).map((share, at) => ({
    x: Math.round(left + ((width - left - right) * (at + 0.5)) / points.length),
    y: Math.round(height - bottom - share * (height - top - bottom)),
  }));
  const scale = [...new Set([Math.min(...scores), Math.max(...scores)])].map((score) => {
    const { y } = places[scores.indexOf(score)]!;
    return (
      `<line class="grid" x1="${left}" x2="${width - right}" y1="${y}" y2="${y}"/>` +
      `<text class="soft" x="${left - 8}" y="${y + 4}" text-anchor="end">${Number(score.toPrecision(4))}</text>`
    );
  });
  const dots = points.map(({ label, score }, at) => {
    const { x, y } = places[at]!;
    return `<circle class="dot" cx="${x}" cy="${y}" r="4"><title>${escape(`${label}: ${score}`)}</title></circle>`;
  });
  const title = escape(`${history.metric}, where ${history.better} is better`);
  return [
    `<svg class="bars" viewBox="0 0 ${width} ${height}" role="img" aria-label="Line chart: ${title}">`,
    `<text x="${left}" y="16">${title}</text>`,
    ...scale,
    `<polyline class="shape" style="fill: none" points="${places.map(({ x, y }) => `${x},${y}`).join(" ")}"/>`,
    ...dots,
    "</svg>",
  ].join("\n");
}
