// What has landed on the protected branch, for an agent that looks for the commit to revert.
import { GateError, isAncestor, printable, resolveCommit, resolvePatch } from "#core";
import type { LandingData } from "#fitness-gate";
import { maskedDiff } from "../masked-diff.js";
import { landedTip } from "../policy.js";
import { currentStart } from "../supervisor/requests.js";
import { readStandings } from "../supervisor/standing.js";
import type { ToolContext } from "./definition.js";
import { clip, itemsNeeded, page, type Paging } from "./paging.js";
import { listProposals } from "./proposal-branches.js";

const DIFF_LINES = 200;

export async function history(paging: Paging, { repository, ledger }: ToolContext): Promise<string> {
  const format = ["--no-commit-header", "--format=%H %cI %s"];
  const range = ["--first-parent", `--max-count=${itemsNeeded(paging)}`, await landedTip(repository)];
  const rows = (await repository.text(["rev-list", ...format, ...range])).split("\n");
  const landings = ledger.list<LandingData>({ kind: "landing" });
  const running = currentStart(ledger)?.subject;
  const standings = readStandings(ledger);
  const items = rows.map((row) => {
    const [commit = "", date, ...subject] = row.split(" ");
    const marks = [
      commit === running && "running",
      standings.get(commit) === "good" && "good",
      standings.get(commit) === "rolled back" && "rolled back",
      landings.some(({ data }) => data.reverts === commit) && "reverted",
      !landings.some((it) => it.subject === commit) && "not a landing",
    ].filter(Boolean);
    const note = marks.length > 0 ? ` (${marks.join(", ")})` : "";
    return `${commit.slice(0, 12)} ${date}${note} ${printable(clip(subject.join(" "), 200))}`;
  });
  return page(items, paging, { empty: "Nothing has landed." });
}

/** What a landing or a commit changed, or what a proposal would. Other objects, such as a stash, stay unread. */
export async function diff(
  { commit: name, ...paging }: Paging & { commit?: string | undefined },
  { repository, ledger }: ToolContext,
): Promise<string> {
  const tip = await landedTip(repository);
  const commit = await resolveCommit(repository, name ?? tip);
  let base: string | undefined = tip;
  if (await isAncestor(repository, commit, tip)) {
    const landing = ledger.latest<LandingData>({ kind: "landing", subject: commit });
    base =
      landing?.data.base ??
      ((await repository.text(["rev-parse", `${commit}^@`])).split("\n")[0] || undefined);
  } else if (!(await listProposals(repository, tip)).some((it) => it.commit === commit)) {
    const remedy = 'The action "history" lists the commits, and self_control\'s "status" the proposals.';
    throw new GateError(`${name} is neither on the protected branch nor a proposal.`, remedy);
  }
  const { before, after } = await resolvePatch(repository, { base, head: commit });
  const { files } = await maskedDiff(repository, before, after);
  return page(
    files.flatMap(({ lines }) => lines),
    paging,
    { empty: "It changes no file.", defaultLimit: DIFF_LINES },
  );
}
