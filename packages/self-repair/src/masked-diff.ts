import { maskFileText, type Repository } from "#core";
import { diffTrees, type FileDiff } from "#fitness-gate";

export interface MaskedDiff {
  files: { path: string; lines: string[] }[];
  /** Some file holds a secret, so the lines may not show all that changed. */
  masked: boolean;
}

/** Whole files are masked first. A hunk may begin in the middle of a private key, where no mask would know it. */
export async function maskedDiff(repository: Repository, from: string, to: string): Promise<MaskedDiff> {
  let masked = false;
  const diffs = await diffTrees(repository, { from, to }, (text) => {
    const shown = maskFileText(text);
    masked ||= shown !== text;
    return shown;
  });
  return { files: diffs.map((diff) => ({ path: diff.path, lines: linesOf(diff) })), masked };
}

function linesOf({ path, before, after, binary, hunks }: FileDiff): string[] {
  const header = [`--- ${before ? `a/${path}` : "/dev/null"}`, `+++ ${after ? `b/${path}` : "/dev/null"}`];
  const hasNewMode = after && after.mode !== (before?.mode ?? "100644");
  const isHidden = before && after && before.id !== after.id && hunks.length === 0;
  return [
    ...header,
    ...(hasNewMode ? [`new mode ${after.mode}`] : []),
    ...(binary
      ? ["Binary content, not shown."]
      : isHidden
        ? ["Only masked or undecodable text changed."]
        : []),
    ...hunks.flatMap(({ oldStart, newStart, lines }) => [
      `@@ -${oldStart} +${newStart} @@`,
      ...lines.map((line) => line.replace(/\r$/, "")),
    ]),
  ];
}
