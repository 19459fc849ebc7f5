import { mask, plural, resolvePatch, revealInvisible, type Repository } from "#core";
import { maskedDiff } from "../masked-diff.js";
import { landedTip } from "../policy.js";
import type { StoredRequest } from "./store.js";

const MAX_DIFF_LENGTH = 8000;

/** Completes "The agent asks to ...". */
export function wishOf({ action, commit }: Pick<StoredRequest, "action" | "commit">): string {
  return action === "land" ? `land the commit ${commit}` : action;
}

/**
 * What a person reads before they answer. The diff comes from the commit itself, never from the ledger.
 *
 * @param whole For a terminal, where a long diff need not be cut.
 */
export async function describeRequest(
  repository: Repository,
  request: StoredRequest,
  { whole = false } = {},
): Promise<string> {
  const { action, commit, reason } = request;
  const details = {
    land: () => describeChange(repository, commit, whole ? Infinity : MAX_DIFF_LENGTH),
    restart: () => [`The commit to start is ${commit}.`],
    exit: () => [],
  };
  // Line breaks are escaped too, so neither the reason nor a file's name can pose as part of the diff.
  return [
    `The agent asks to ${wishOf(request)}.`,
    `Its reason: ${mask(reason)}`,
    ...(await details[action]()),
  ]
    .map(revealInvisible)
    .join("\n");
}

async function describeChange(repository: Repository, head: string, maxLength: number): Promise<string[]> {
  const base = await landedTip(repository);
  const { before, after, commits } = await resolvePatch(repository, { base, head });
  if (commits.length === 0) return ["The protected branch holds it."];
  const { files, masked } = await maskedDiff(repository, before, after);
  // Every name comes first, so that a long diff of one file hides no other.
  const lines = [...files.map(({ path }) => `  ${path}`), "", ...files.flatMap(({ lines }) => lines)];
  let length = 0;
  const shown = lines.filter((line) => (length += line.length + 1) <= maxLength);
  const isPartial = masked || shown.length < lines.length;
  return [
    `It lands only if the gate approves it. It changes ${plural(files.length, "file")}:`,
    ...shown,
    ...(isPartial ? [`This is cut short or masked. Read it all with: git diff ${base}...${head}`] : []),
  ];
}
