import { structuredPatch } from "diff";
import {
  APPROVALS_DIRECTORY,
  listSome,
  printable,
  showPlace,
  SUBMODULE,
  type Finding,
  type Patch,
  type TreeEntry,
} from "#core";
import { readBlobs, type Proposal } from "#signed-kernel-guard";
import { paint } from "../../style.js";
import type { Agenda } from "./agenda.js";

type Difference = Proposal["differences"][number];

const DIFF_TIMEOUT_MS = 2000;

/** What the person reads before signing. It comes from the objects, so no attribute or driver can hide a line. */
export async function renderReview(patch: Patch, agenda: Agenda, proposal: Proposal): Promise<string> {
  const { kernelChanges, differences } = proposal;
  const inKernel = new Set(kernelChanges.map(({ rawPath }) => rawPath));
  const others = differences.filter(
    ({ path, rawPath }) => !inKernel.has(rawPath) && !path.startsWith(`${APPROVALS_DIRECTORY}/`),
  );
  // A finding without a changed file of its own concerns the whole patch.
  const files = new Set(agenda.cleared.map(({ file }) => file));
  const wholePatch = [...files].some((file) => !differences.some(({ path }) => path === file));
  const concerned = others.filter(({ path }) => wholePatch || files.has(path));
  const unshown = others.filter((it) => !concerned.includes(it)).map(({ path }) => visible(path));
  const entries = [...kernelChanges, ...concerned].flatMap(({ before, after }) => [before, after]);
  const ids = entries.flatMap((entry) => (entry && entry.mode !== SUBMODULE ? [entry.id] : []));
  const blobs = await readBlobs(patch.repository, ids);
  const diffs = (changes: readonly Difference[]): string[] => changes.flatMap((it) => renderDiff(it, blobs));
  const trusted = patch.base?.slice(0, 12) ?? "an empty history";
  return [
    `Commit ${patch.head.slice(0, 12)}, compared with ${trusted}.\n\n`,
    section("Kernel changes", diffs(kernelChanges)),
    section("Findings that this approval clears", agenda.cleared.flatMap(findingLines)),
    section("The changes that they concern", diffs(concerned)),
    section("Also changed, and not signed for", unshown.length > 0 ? [`  ${listSome(unshown, 20)}`] : []),
    renderLimits(agenda),
  ].join("");
}

export function renderLimits({ remaining, hasRun }: Agenda): string {
  const unrun =
    "No check has run this tree's code here, so only the kernel and the static findings are covered.\n" +
    "For run-time findings, run `fitness-gate check` in a shell without your key, then approve.\n\n";
  const title = "Findings that still block (--allow RULE clears a reject)";
  return section(title, remaining.flatMap(findingLines)) + (hasRun ? "" : unrun);
}

function section(title: string, lines: readonly string[]): string {
  return lines.length === 0 ? "" : `${paint("bold", title)}\n${lines.join("\n")}\n\n`;
}

function findingLines(finding: Finding): string[] {
  const { rule, severity, message } = finding;
  return [visible(`  ${rule} (${severity})  ${showPlace(finding)}`), `    ${visible(message)}`];
}

function renderDiff({ path, before, after }: Difference, blobs: ReadonlyMap<string, Buffer>): string[] {
  const textOf = (entry: TreeEntry | undefined): string =>
    entry ? (blobs.get(entry.id)?.toString() ?? `submodule at ${entry.id}\n`) : "";
  const [old, current] = [textOf(before), textOf(after)];
  const modes =
    before?.mode === after?.mode ? "" : ` (${before?.mode ?? "absent"} -> ${after?.mode ?? "deleted"})`;
  const title = paint("cyan", `  ${visible(path)}${modes}`);
  if (isBinary(current) || (!after && isBinary(old))) {
    return [
      title,
      paint("yellow", `  Binary content, not shown: inspect it with git show ${(after ?? before)!.id}`),
    ];
  }
  const hunks = structuredPatch("", "", old, current, "", "", { timeout: DIFF_TIMEOUT_MS })?.hunks;
  const whole = (sign: string, text: string): string[] => text.split("\n").map((line) => sign + line);
  const lines = hunks?.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, ...hunk.lines]);
  return [title, ...(lines ?? [...whole("-", old), ...whole("+", current)]).map(diffLine)];
}

function diffLine(line: string): string {
  const text = `  ${visible(line.replace(/\r$/, ""))}`;
  return line.startsWith("+") ? paint("green", text) : line.startsWith("-") ? paint("red", text) : text;
}

/** git takes one NUL for binary, which would let a source file hide behind a comment. */
function isBinary(text: string): boolean {
  const unreadable = text.length - text.replaceAll("\0", "").replaceAll("\ufffd", "").length;
  return text.length > 1000 && unreadable > text.length / 5;
}

/** A model reads zero-width and tag characters in a prompt, so the person must see them too. */
function visible(text: string): string {
  return printable(text).replace(
    /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu,
    (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`,
  );
}
