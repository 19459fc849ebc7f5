// A model reads zero-width and tag characters in a prompt, so the person who signs for it is shown them too.
import { formatLocation, listSome, printable, revealInvisible, type Finding } from "#core";
import type { Approval, ApprovalReview, ApprovalSummary, FileDiff } from "#fitness-gate";
import { describeShortfall } from "#signed-kernel-guard";
import { paint } from "../style.js";

const NOT_RUN =
  "This signature covers the kernel and the findings above. None of the patch's code has run here.\n" +
  "If a later `fitness-gate check` finds more when it runs that code, approve again.\n\n";

/** What the person reads before signing. */
export function renderReview(review: ApprovalReview): string {
  const { base, head, kernelDiffs, findings, findingDiffs, unsigned } = review;
  const unsignedLines = unsigned.length > 0 ? [`  ${revealInvisible(listSome(unsigned, 20))}`] : [];
  return [
    `Commit ${head.slice(0, 12)}, compared with ${base?.slice(0, 12) ?? "an empty history"}.\n\n`,
    section("Kernel changes", kernelDiffs.flatMap(diffLines)),
    section("Findings that this approval clears", findings.flatMap(findingLines)),
    section("The changes that they concern", findingDiffs.flatMap(diffLines)),
    section("Also changed, and not signed for", unsignedLines),
    renderUncovered(review),
    section("Signatures", review.missing.filter(({ threshold }) => threshold > 1).map(shortfallLine)),
  ].join("");
}

/** @param scope What was approved, such as "2 kernel changes". */
export function renderApproval(approval: Approval, scope: string): string {
  if (approval.approved) {
    const { principal, commit, expires, missing } = approval;
    const others = section("It needs more approvals on this branch", missing.map(shortfallLine));
    return (
      `${printable(principal)} approved ${scope}, in commit ${commit.slice(0, 12)}.\n` +
      (others && `\n${others}`) +
      `It must land before ${expires.slice(0, 16).replace("T", " ")} UTC.`
    );
  }
  switch (approval.cause) {
    case "declined":
      return "Nothing was signed.";
    case "no-commits":
      return "Nothing to approve: base already holds this branch's commits. --base names an earlier one.";
    case "not-needed":
      return `${renderUncovered(approval)}Nothing to approve: the kernel is unchanged, and no finding awaits a person.`;
  }
}

function renderUncovered({ remaining, runTimeFindingsKnown }: ApprovalSummary): string {
  const title = "Findings that still block (--allow RULE clears a reject)";
  return section(title, remaining.flatMap(findingLines)) + (runTimeFindingsKnown ? "" : NOT_RUN);
}

function shortfallLine(shortfall: ApprovalReview["missing"][number]): string {
  return `  ${revealInvisible(describeShortfall(shortfall))}`;
}

function section(title: string, lines: readonly string[]): string {
  return lines.length === 0 ? "" : `${paint("bold", title)}\n${lines.join("\n")}\n\n`;
}

function findingLines(finding: Finding): string[] {
  const { rule, severity, message } = finding;
  return [`  ${rule} (${severity})  ${formatLocation(finding)}`, `    ${message}`].map(revealInvisible);
}

function diffLines({ path, before, after, binary, hunks }: FileDiff): string[] {
  const modes =
    before?.mode === after?.mode ? "" : ` (${before?.mode ?? "absent"} -> ${after?.mode ?? "deleted"})`;
  const title = paint("cyan", `  ${revealInvisible(path)}${modes}`);
  if (binary) {
    const { id } = (after ?? before)!;
    return [title, paint("yellow", `  Binary content, not shown: inspect it with git show ${id}`)];
  }
  const lines = hunks.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, ...hunk.lines]);
  return [title, ...lines.map(diffLine)];
}

function diffLine(line: string): string {
  const text = `  ${revealInvisible(line.replace(/\r$/, ""))}`;
  return line.startsWith("+") ? paint("green", text) : line.startsWith("-") ? paint("red", text) : text;
}
