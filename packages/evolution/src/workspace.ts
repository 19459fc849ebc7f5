import { join } from "node:path";
import { findCommit, POLICY_PATH, readTreeFile, type Model, type Repository } from "#core";
import {
  defaultPolicy,
  findProtectedBranch,
  openGoverned,
  readPolicy,
  type EvolutionSettings,
  type Policy,
  type ProtectedBranch,
} from "#fitness-gate";
import { Ledger, storedUser } from "#ledger";

export interface EvolutionOptions {
  /** A directory of the repository. Default: the current one. */
  cwd?: string;
  signal?: AbortSignal;
  /** The time in milliseconds. Default: `Date.now`. */
  clock?: () => number;
  /** Used in place of the policy's model command. */
  model?: Model;
}

export interface UserOptions extends EvolutionOptions {
  /** The requester's id. What is recorded with it is shown to that user alone. What is recorded without is shared. */
  user?: string;
}

/** Read from the protected branch, never from the working tree, which the agent can edit. */
export interface Configuration {
  branch: string;
  /** Absent in a repository that is not under the gate, which gets the defaults and has no signers. */
  tip: string | undefined;
  policy: Policy;
  settings: EvolutionSettings;
}

export interface Workspace extends Configuration {
  repository: Repository;
  ledger: Ledger;
  model: Model | undefined;
  /** As it is stored. Without one, only shared records are visible. */
  user: string | undefined;
}

export function findRepository({ cwd = process.cwd(), signal }: EvolutionOptions): Promise<Repository> {
  return openGoverned(cwd, signal);
}

export async function openWorkspace(options: UserOptions, located?: Repository): Promise<Workspace> {
  const repository = located ?? (await findRepository(options));
  const configuration = await readConfiguration(repository);
  const ledger = new Ledger(repository.stateDir, { clock: options.clock });
  return { ...configuration, repository, ledger, model: options.model, user: storedUser(options.user) };
}

export function statePath(repository: Repository, ...names: string[]): string {
  return join(repository.stateDir, "evolution", ...names);
}

/** For a repository without a policy. */
export function defaultConfiguration(): Pick<Configuration, "policy" | "settings"> {
  const policy = defaultPolicy();
  return { policy, settings: policy.evolution };
}

export async function readConfiguration(repository: Repository): Promise<Configuration> {
  const { branch, tip } = await protectedBranch(repository);
  const policy = tip && (await readPolicy(repository, tip.commit));
  if (!policy) return { branch, tip: tip?.commit, ...defaultConfiguration() };
  return { branch, tip: tip.commit, policy, settings: policy.evolution };
}

async function protectedBranch(repository: Repository): Promise<ProtectedBranch> {
  try {
    return await findProtectedBranch(repository);
  } catch (error) {
    const head = await findCommit(repository, "HEAD");
    if (head !== undefined && (await readTreeFile(repository, head, POLICY_PATH))) throw error;
    return { branch: "main" };
  }
}
