import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GateError } from "../errors.js";
import { enforceLimit, LIMITS } from "../limits.js";
import { mergeCommits } from "./merge.js";
import { objectId } from "./objects.js";
import type { Repository } from "./repository.js";
import { resolveCommit } from "./revisions.js";

/** What is judged: head merged into base. Every id is a full one. */
export interface Patch {
  readonly repository: Repository;
  /** The trusted tip; `undefined` while the protected branch does not exist. */
  readonly base: string | undefined;
  readonly head: string;
  /** The commits of base..head, parents first. Empty when there is nothing to judge. */
  readonly commits: readonly string[];
  /** Base is an ancestor of head, so the judged tree is head's own. */
  readonly fastForward: boolean;
  /** Base's tree; the merge base's after a conflict; the empty tree without a base. */
  readonly before: string;
  /** The judged tree; head's own after a conflict. */
  readonly after: string;
  /** Set when the merge fails, to the paths in conflict. */
  readonly conflicts: readonly string[] | undefined;
}

export async function resolvePatch(
  repository: Repository,
  revisions: { base: string | undefined; head: string },
): Promise<Patch> {
  const [base, head] = await Promise.all([
    revisions.base === undefined ? undefined : resolveCommit(repository, revisions.base),
    resolveCommit(repository, revisions.head),
  ]);
  const treesOf = async (...commits: string[]): Promise<[string, string]> =>
    (await repository.text(["rev-parse", ...commits.map((id) => `${id}^{tree}`)])).split("\n") as [
      string,
      string,
    ];
  const [commits, [baseTree, headTree], fork] = await Promise.all([
    listRange(repository, base, head),
    treesOf(base ?? head, head),
    base === undefined ? "" : repository.text(["merge-base", base, head], { allow: [1] }),
  ]);
  const patch = { repository, base, head, commits, fastForward: false, conflicts: undefined };
  if (base === undefined) {
    const empty = objectId(repository.objectFormat, "tree", new Uint8Array());
    return { ...patch, fastForward: true, before: empty, after: headTree };
  }
  if (fork === base) return { ...patch, fastForward: true, before: baseTree, after: headTree };
  if (fork === head) return { ...patch, before: baseTree, after: baseTree };
  // A merge depends on base's side of the fork too.
  if (repository.shallow) await listRange(repository, head, base);
  if (fork === "") {
    throw new GateError(
      `${revisions.head} and ${revisions.base} share no history.`,
      "Rebase the work onto the protected branch, or name the right one with --base.",
    );
  }
  const merge = await mergeCommits(repository, base, head);
  if (merge.clean) return { ...patch, before: baseTree, after: merge.tree };
  const [forkTree] = await treesOf(fork, head);
  return { ...patch, before: forkTree, after: headTree, conflicts: merge.conflicts };
}

/** The commits of from..to, parents first. A shallow history that cuts them short throws. */
export async function listRange(
  repository: Repository,
  from: string | undefined,
  to: string,
): Promise<string[]> {
  const most = `--max-count=${LIMITS.commitsInRange.most + 1}`;
  const range = from === undefined ? [to] : [to, `^${from}`];
  const listing = await repository.text(["rev-list", "--topo-order", "--reverse", most, ...range, "--"]);
  const commits = listing.split("\n").filter(Boolean);
  enforceLimit("commitsInRange", commits.length, "The range, counted no further,");
  if (!repository.shallow) return commits;
  const cuts = new Set((await readFile(join(repository.commonDir, "shallow"), "utf8")).split("\n"));
  const cut = commits.find((commit) => cuts.has(commit));
  if (cut === undefined) return commits;
  throw new GateError(
    `This clone is shallow, and its history stops at ${cut.slice(0, 12)}, inside the range.`,
    "Run `git fetch --unshallow`. In GitHub Actions set `fetch-depth: 0`; in GitLab, `GIT_DEPTH: 0`.",
  );
}
