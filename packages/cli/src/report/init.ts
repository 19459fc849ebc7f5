import { relative } from "node:path";
import { printable, printableLines, shellWord } from "#core";
import type { FirstCommit, InitPlan } from "#setup";
import { paint } from "../style.js";

interface ShownChange {
  /** From the repository's root. */
  file: string | undefined;
  summary: string;
  content: string | undefined;
}

export function initReport(plan: InitPlan, written: boolean): object {
  return { version: 1, written, changes: shownChanges(plan), notices: plan.notices };
}

export function renderChanges(plan: InitPlan): string {
  const lines = shownChanges(plan).flatMap(({ file, summary, content }) => [
    paint("bold", summary) + (file ? `: ${paint("cyan", printable(file))}` : ""),
    ...(content ? printableLines(content.trimEnd()).map((line) => `    ${line}`) : []),
  ]);
  return lines.join("\n");
}

export function renderNotices({ notices }: InitPlan): string {
  return notices
    .map((it) => `${paint("yellow", "Note:")} ${printableLines(it).join("\n    | ")}`)
    .join("\n\n");
}

export function renderDone(commit: FirstCommit | undefined): string {
  if (!commit) return "Done.";
  const lines = [
    "Done.",
    "Read the policy, then commit it under your signature:",
    `  git add ${commit.paths.map(shellWord).join(" ")}`,
    `  git -c gpg.format=ssh -c user.signingkey=${shellWord(commit.signingKey)} commit -S -m "Put the repository under fitness-gate"`,
    "`fitness-gate doctor` then says what is still open.",
    "New code must run only where a scenario reaches, so record a real use next: `fitness-gate scenario record NAME`.",
  ];
  return lines.map(printable).join("\n");
}

function shownChanges({ root, changes }: InitPlan): ShownChange[] {
  return changes.map((change) => ({
    file: "path" in change ? relative(root, change.path) : undefined,
    summary: change.summary,
    content: change.kind === "write" ? change.preview : undefined,
  }));
}
