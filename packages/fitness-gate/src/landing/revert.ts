import {
  findCommit,
  GateError,
  isAncestor,
  withoutHooksOrFilters,
  resolveCommit,
  type Repository,
} from "#core";
import { Ledger, type Entry } from "#ledger";
import { onlyAwaitsPerson } from "../verdict/awaits-person.js";
import { createCommit, treeKeepingApprovals } from "./commits.js";
import type { LandingData } from "./journal.js";
import { landProposal, type Landing, type LandingOptions, type Proposal } from "./land.js";

export interface RevertOptions extends LandingOptions {
  /** The landing to undo: its commit, or the branch that was landed. Default: the latest. */
  landing?: string;
}

/** Undoes a landing with a new commit, which is judged and landed like any other. Only an abort throws. */
export async function revert(options: RevertOptions): Promise<Landing> {
  let keep: (() => Promise<string>) | undefined;
  const result = await landProposal(options, async (repository) => {
    const proposal = await proposeRevert(repository, options);
    const { source, head } = proposal;
    keep = async () => {
      await repository.run(
        [...(await withoutHooksOrFilters(repository)), "update-ref", `refs/heads/${source}`, head, ""],
        { allow: [128] },
      );
      return source;
    };
    return proposal;
  });
  if (keep && result.verdict !== "approve" && onlyAwaitsPerson(result)) {
    result.notices.push(
      `The revert is on the branch ${await keep()}. Approve or fix it there, then land it.`,
    );
  }
  return result;
}

/** The commit that undoes a landing. It moves no branch. */
export async function proposeRevert(
  repository: Repository,
  { landing, reason }: Pick<RevertOptions, "landing" | "reason">,
): Promise<Proposal> {
  const { subject, data } = await findLanding(repository, landing);
  const reverts = subject!;
  const source = `revert-${reverts.slice(0, 12)}`;
  // As a child of the landing, it merges into any later tip just as `git revert` would apply.
  const head = await createCommit(repository, {
    tree: await treeKeepingApprovals(repository, data.base, reverts),
    parents: [reverts],
    subject: `Revert the landing of ${data.source}`,
    body: `${reason}\n\nThis reverts ${data.base}..${reverts}.`,
  });
  return { source, head, reverts };
}

async function findLanding(repository: Repository, name: string | undefined): Promise<Entry<LandingData>> {
  const landings = new Ledger(repository.stateDir).list<LandingData>({ kind: "landing", newestFirst: true });
  const bySource = landings.find(({ data }) => name === undefined || data.source === name);
  const commit = bySource || name === undefined ? undefined : await resolveCommit(repository, name);
  const landing =
    bySource ?? landings.find(({ subject, data }) => subject === commit || data.head === commit);
  const remedy =
    "`fitness-gate log --kind landing` lists the landings. Undo any other commit on a branch, and land that.";
  if (!landing)
    throw new GateError(`The ledger holds no landing${name === undefined ? "" : ` of ${name}`}.`, remedy);
  const tip = await findCommit(repository, `refs/heads/${landing.data.branch}`);
  if (tip && (await isAncestor(repository, landing.subject!, tip))) return landing;
  throw new GateError(`${landing.data.branch} no longer holds the landing ${landing.subject}.`, remedy);
}
