// Draws the README's picture: the demo's first refusal, as a terminal shows it. `npm run picture` runs this.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import xterm from "@xterm/headless";

const COLUMNS = 100;
const CELL = { width: 8.4, height: 20 };
const MARGIN = 16;
const INK = {
  plain: "#e6edf3",
  dim: "#9198a1",
  palette: { 1: "#ff7b72", 2: "#56d364", 3: "#e3b341", 6: "#56d4dd" },
};

const escapeXml = (text) => text.replace(/[<>&]/g, (it) => `&#${it.charCodeAt(0)};`);

/** Each line that a terminal would show, as runs of text in one style. */
async function linesOnScreen(output) {
  const terminal = new xterm.Terminal({ cols: COLUMNS, convertEol: true, allowProposedApi: true });
  await new Promise((done) => terminal.write(output, done));
  const { active } = terminal.buffer;
  return Array.from({ length: active.baseY + active.cursorY + 1 }, (_, row) => runsOf(active.getLine(row)));
}

function runsOf(line) {
  const runs = [];
  for (let column = 0; column < line.translateToString(true).length; column++) {
    const cell = line.getCell(column);
    const fill = INK.palette[cell.getFgColor()] ?? (cell.isDim() ? INK.dim : INK.plain);
    const style = `fill="${fill}"${cell.isBold() ? ' font-weight="bold"' : ""}`;
    if (runs.at(-1)?.style !== style) runs.push({ style, text: "" });
    runs.at(-1).text += cell.getChars();
  }
  return runs;
}

function toSvg(lines) {
  const [width, height] = [COLUMNS * CELL.width + 2 * MARGIN, lines.length * CELL.height + 2 * MARGIN];
  const rows = lines.map((runs, row) => {
    const spans = runs.map(({ style, text }) => `<tspan ${style}>${escapeXml(text)}</tspan>`).join("");
    return `<text x="${MARGIN}" y="${MARGIN + (row + 0.75) * CELL.height}" xml:space="preserve">${spans}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${rows.join("\n")}
</svg>
`;
}

const demo = fileURLToPath(new URL("../examples/demo/run.mjs", import.meta.url));
const output = execFileSync(process.execPath, [demo], {
  encoding: "utf8",
  env: { ...process.env, FORCE_COLOR: "1", NO_COLOR: undefined },
});
// git's own last line names the temporary remote.
const [refusal] = /^\$ git push[^]*?(?=\s*^\S*error: )/m.exec(output);
writeFileSync(new URL("../docs/refusal.svg", import.meta.url), toSvg(await linesOnScreen(refusal)));
