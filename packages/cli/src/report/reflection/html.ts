import { printable } from "#core";
import type { Block, Outline, Section } from "./outline.js";

const STYLE = `
:root { color-scheme: light dark; --ink: #1c2128; --soft: #59636e; --line: #d5dbe1; --paper: #fff; --accent: #1f63c6; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaef; --soft: #9ca7b3; --line: #363d47; --paper: #12161c; --accent: #6fa8ff; }
}
body { max-width: 60rem; margin: 0 auto; padding: 2rem 1rem; color: var(--ink); background: var(--paper);
  font: 15px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.7rem; }
h2 { margin: 2.2rem 0 0.6rem; font-size: 1.15rem; }
p, li { overflow-wrap: anywhere; }
header p, th, summary { color: var(--soft); }
.scroll { overflow-x: auto; margin: 0.6rem 0; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 1rem 0.35rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { font-size: 0.85rem; font-weight: 500; }
td { white-space: nowrap; }
td.long { min-width: 11rem; white-space: normal; overflow-wrap: anywhere; }
.beside { display: flex; flex-wrap: wrap; gap: 0 1.5rem; align-items: center; }
.beside > * { flex: 1 1 22rem; min-width: 0; }
summary { cursor: pointer; }
svg { display: block; font-size: 13px; fill: var(--ink); }
.radar { max-width: 27.5rem; }
.bars { min-width: 36rem; }
.soft { fill: var(--soft); }
.grid { fill: none; stroke: var(--line); }
.missing { stroke: var(--soft); stroke-dasharray: 3 4; }
.shape { fill: var(--accent); fill-opacity: 0.2; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; }
.dot { fill: var(--accent); }
.approve { fill: #2b8fbe; } .review { fill: #e8b230; } .reject { fill: #cf4a2a; } .error { fill: #8a939e; }
`;
const LONG_CELL = 24;

/** SVG, by the name under which a section asks for it. */
export type Charts = Partial<Record<NonNullable<Section["chart"]>, string>>;

/** One page with no script and no link. Its content policy holds even if some text were not escaped. */
export function renderHtml({ title, summary, sections }: Outline, charts: Charts): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)} · fitness-gate</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${escape(title)}</h1><p>${escape(summary)}</p></header>
<main>
${sections.map((it) => `<section>\n<h2>${escape(it.title)}</h2>\n${contentOf(it, charts)}\n</section>`).join("\n")}
</main>
</body>
</html>`;
}

function contentOf({ chart, blocks }: Section, charts: Charts): string {
  const text = blocks.map(write).join("\n");
  const drawing = chart && charts[chart];
  if (!drawing) return text;
  return chart === "abilities"
    ? `<div class="beside">${drawing}${text}</div>`
    : `<div class="scroll">${drawing}</div><details><summary>As a table</summary>${text}</details>`;
}

function write(block: Block): string {
  if (typeof block === "string") return `<p>${escape(block)}</p>`;
  if ("items" in block) return `<ul>${block.items.map((item) => `<li>${escape(item)}</li>`).join("")}</ul>`;
  const head = block.head.map((name) => `<th scope="col">${escape(name)}</th>`).join("");
  const cell = (text: string): string =>
    `<td${text.length > LONG_CELL ? ' class="long"' : ""}>${escape(text)}</td>`;
  const rows = block.rows.map((row) => `<tr>${row.map(cell).join("")}</tr>`).join("\n");
  return `<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>\n${rows}\n</tbody></table></div>`;
}

export function escape(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
