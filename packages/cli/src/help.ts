import type { Command } from "./command.js";
import { columns } from "./report/columns.js";

const EXIT_STATUSES = "Exit status: 0 approve, 1 reject, 2 cannot judge, 3 a person must approve.";

const OPTIONS = [
  ["-h, --help", "Show this help, or after a command, its own"],
  ["    --cwd DIR", "Run as if started in this directory"],
  ["    --version", "Show the version"],
];

/** The first page of help. yargs writes each command's own, but cannot group commands. */
export function overview(groups: Readonly<Record<string, readonly Command[]>>): string {
  const sections: [string, string[][]][] = Object.entries(groups).map(([title, commands]) => [
    title,
    commands.map(({ usage, summary }) => [usage, summary]),
  ]);
  sections.push(["Options", OPTIONS]);
  const lines = columns(sections.flatMap(([, rows]) => rows));
  return [
    "fitness-gate <command> [options]",
    ...sections.map(([title, rows]) => [`${title}:`, ...lines.splice(0, rows.length)].join("\n")),
    EXIT_STATUSES,
  ].join("\n\n");
}
