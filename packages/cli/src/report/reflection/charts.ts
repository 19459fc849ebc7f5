// Only numbers, times and the gate's own words go into these drawings, so nothing here needs escaping.
import type { Reflection } from "#evolution";
import { periodLabel } from "./outline.js";

const RADAR = { width: 440, height: 320, x: 220, y: 172, radius: 118 };
const BARS = { width: 860, height: 230, left: 44, top: 34, bottom: 26, widest: 56 };
const VERDICTS = { approve: "approve", review: "review", reject: "reject", error: "cannot judge" };

const round = (value: number): number => Math.round(value * 10) / 10;

/** An ability without data has a dashed spoke and no point, since a point at the centre would read as 0. */
export function radarChart({ abilities }: Pick<Reflection, "abilities">): string {
  const place = (index: number, share: number): [x: number, y: number] => {
    const angle = (2 * Math.PI * index) / abilities.length;
    const distance = RADAR.radius * share;
    return [round(RADAR.x + distance * Math.sin(angle)), round(RADAR.y - distance * Math.cos(angle))];
  };
  const rings = [0.25, 0.5, 0.75, 1].map(
    (share) =>
      `<polygon class="grid" points="${abilities.map((_, at) => place(at, share).join()).join(" ")}"/>`,
  );
  const scores = abilities.map(({ score }) => (score === null ? "no data" : `${score}%`));
  const spokes = abilities.map(({ name, score }, at) => {
    const [[x, y], [left, top]] = [place(at, 1), place(at, 1.1)];
    const anchor = left === RADAR.x ? "middle" : left > RADAR.x ? "start" : "end";
    const line = top < RADAR.y - RADAR.radius ? top - 16 : top > RADAR.y ? top + 8 : top - 4;
    return (
      `<line class="grid${score === null ? " missing" : ""}" x1="${RADAR.x}" y1="${RADAR.y}" x2="${x}" y2="${y}"/>` +
      `<text x="${left}" y="${line}" text-anchor="${anchor}">${name}` +
      `<tspan class="soft" x="${left}" dy="16">${scores[at]}</tspan></text>`
    );
  });
  const points = abilities.flatMap(({ score }, at) => (score === null ? [] : [place(at, score / 100)]));
  const shape = `<polygon class="shape" points="${points.map((point) => point.join()).join(" ")}"/>`;
  const dots = points.map(([x, y]) => `<circle class="dot" cx="${x}" cy="${y}" r="4"/>`);
  const label = abilities.map(({ name }, at) => `${name} ${scores[at]}`).join(", ");
  return drawing("radar", RADAR, `Radar chart: ${label}`, [...rings, ...spokes, shape, ...dots]);
}

/** Stacked bars, one for each period. Empty where there is no verdict. */
export function verdictChart({ timeline: { hours, periods } }: Reflection): string {
  if (periods.length === 0) return "";
  const kinds = Object.keys(VERDICTS) as (keyof typeof VERDICTS)[];
  const tallest = Math.max(...periods.map((period) => kinds.reduce((sum, kind) => sum + period[kind], 0)));
  const most = tallest + (tallest % 2);
  const floor = BARS.height - BARS.bottom;
  const heightOf = (count: number): number => round(((floor - BARS.top) * count) / most);
  const slot = (BARS.width - BARS.left) / periods.length;
  const width = round(Math.min(slot * 0.76, BARS.widest));
  const scale = [0, most / 2, most].map((count) => {
    const y = floor - heightOf(count);
    return (
      `<line class="grid" x1="${BARS.left}" x2="${BARS.width}" y1="${y}" y2="${y}"/>` +
      `<text class="soft" x="${BARS.left - 8}" y="${y + 4}" text-anchor="end">${count}</text>`
    );
  });
  const every = Math.ceil(periods.length / 6);
  const bars = periods.flatMap((period, at) => {
    const [middle, label] = [round(BARS.left + slot * (at + 0.5)), periodLabel(period.from, hours)];
    let below = 0;
    const parts = kinds
      .filter((kind) => period[kind] > 0)
      .map((kind) => {
        below += period[kind];
        const box = `x="${round(middle - width / 2)}" y="${round(floor - heightOf(below))}" width="${width}" height="${heightOf(period[kind])}"`;
        return `<rect class="${kind}" ${box}><title>${label}: ${period[kind]} ${VERDICTS[kind]}</title></rect>`;
      });
    const isNamed = at % every === 0 && middle < BARS.width - 40;
    const name = `<text class="soft" x="${middle}" y="${BARS.height - 6}" text-anchor="middle">${label.slice(5)}</text>`;
    return isNamed ? [...parts, name] : parts;
  });
  const legend = kinds.map((kind, at) => {
    const x = BARS.left + at * 100;
    return `<rect class="${kind}" x="${x}" y="4" width="12" height="12"/><text x="${x + 18}" y="15">${VERDICTS[kind]}</text>`;
  });
  return drawing("bars", BARS, "Bar chart of verdicts over time", [...scale, ...bars, ...legend]);
}

function drawing(
  kind: string,
  size: { width: number; height: number },
  label: string,
  parts: string[],
): string {
  const frame = `class="${kind}" viewBox="0 0 ${size.width} ${size.height}" role="img" aria-label="${label}"`;
  return `<svg ${frame}>\n${parts.join("\n")}\n</svg>`;
}
