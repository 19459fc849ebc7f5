import { printable } from "#core";
import { markdownText } from "../markdown.js";
import { paint } from "../../style.js";
import { columns } from "../columns.js";
import type { Block, Outline } from "./outline.js";

export function renderTerminal({ title, summary, sections }: Outline): string {
  const linesOf = (block: Block): string[] => {
    if (typeof block === "string") return [`  ${printable(block)}`];
    if ("items" in block) return block.items.map((item) => `  - ${printable(item)}`);
    const [head = "", ...rows] = columns([block.head, ...block.rows]);
    return [paint("dim", head), ...rows];
  };
  const parts = sections.map((it) =>
    [paint("bold", printable(it.title)), ...it.blocks.flatMap(linesOf)].join("\n"),
  );
  return [`${paint("bold", title)}: ${summary}`, ...parts].join("\n\n");
}

export function renderMarkdown({ title, summary, sections }: Outline): string {
  // A bar ends a cell even inside a code span, so it becomes a look-alike.
  const row = (cells: string[]): string =>
    `| ${cells.map((it) => markdownText(it.replaceAll("|", "¦"))).join(" | ")} |`;
  // A file's name or a model's text may start like a heading or a list.
  const line = (text: string): string =>
    markdownText(text).replace(/^(\d*)([#+=.)-])(?=[\s#+=-]|$)/, "$1\\$2");
  const write = (block: Block): string => {
    if (typeof block === "string") return line(block);
    if ("items" in block) return block.items.map((item) => `- ${line(item)}`).join("\n");
    return [row(block.head), `|${" --- |".repeat(block.head.length)}`, ...block.rows.map(row)].join("\n");
  };
  return [
    `# ${title}`,
    summary,
    ...sections.flatMap((it) => [`## ${markdownText(it.title)}`, ...it.blocks.map(write)]),
  ].join("\n\n");
}
