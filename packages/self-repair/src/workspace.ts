import { join } from "node:path";
import { findCommit, openRepository, readIfPresent, type Repository } from "#core";
import { findBase, noPolicy, readPolicy, readPolicySection, type Policy } from "#fitness-gate";
import { policySection, type Settings } from "./policy.js";

/** In the git directory of a supervised checkout, it names the repository that the checkout came from. */
export const ORIGIN_FILE = "fitness-gate-origin";

export interface Rules {
  policy: Policy;
  settings: Settings;
}

/** The governed repository, also for an agent that `supervise` runs in a checkout of it. */
export async function openGoverned(cwd: string, signal?: AbortSignal): Promise<Repository> {
  const repository = await openRepository(cwd, { signal });
  const origin = await readIfPresent(join(repository.gitDir, ORIGIN_FILE));
  return origin ? openRepository(origin.toString(), { signal }) : repository;
}

export async function rulesAt(repository: Repository, commit: string): Promise<Rules> {
  const [policy, settings] = await Promise.all([
    readPolicy(repository, commit),
    readPolicySection(repository, commit, "selfRepair", policySection),
  ]);
  if (!policy) throw noPolicy(repository);
  return { policy, settings };
}

/** From the protected branch and never from the working tree, which the agent can write. */
export async function currentRules(repository: Repository): Promise<Rules> {
  return rulesAt(repository, (await findBase(repository)).tip.commit);
}

/** Where landings go: the local protected branch. Its upstream may be behind. */
export async function landedTip(repository: Repository): Promise<string> {
  const { branch, tip } = await findBase(repository);
  return (await findCommit(repository, `refs/heads/${branch}`)) ?? tip.commit;
}
