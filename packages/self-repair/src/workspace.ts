import { findCommit, type Repository } from "#core";
import { findBase, noPolicy, readPolicy, readPolicySection, type Policy } from "#fitness-gate";
import { policySection, type Settings } from "./policy.js";

export interface Rules {
  policy: Policy;
  settings: Settings;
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
