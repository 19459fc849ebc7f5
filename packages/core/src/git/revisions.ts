import { GateError } from "../errors.js";
import type { Repository } from "./repository.js";

/** The commit that a revision names, through annotated tags, if it names one. */
export async function findCommit(repository: Repository, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const id = await repository.text(args, { allow: [1, 128] });
  return /^[0-9a-f]+$/.test(id) ? id : undefined;
}

export async function resolveCommit(repository: Repository, revision: string): Promise<string> {
  const id = await findCommit(repository, revision);
  if (id !== undefined) return id;
  if (revision === "HEAD") throw new GateError("This branch has no commit yet.", "Make a first commit.");
  throw new GateError(
    `Unknown revision "${revision}": it names no commit in this repository.`,
    `Check its spelling, or fetch it with \`git fetch${repository.shallow ? " --unshallow" : ""}\`.`,
  );
}

export async function isAncestor(repository: Repository, ancestor: string, commit: string): Promise<boolean> {
  return (
    (await repository.run(["merge-base", "--is-ancestor", ancestor, commit], { allow: [1] })).status === 0
  );
}

/** The full name of the checked-out branch, such as refs/heads/main; `undefined` when detached. */
export async function currentBranch(repository: Repository): Promise<string | undefined> {
  return (await repository.text(["symbolic-ref", "--quiet", "HEAD"], { allow: [1] })) || undefined;
}

export async function readSetting(repository: Repository, name: string): Promise<string | undefined> {
  return (await repository.text(["config", "--get", name], { allow: [1] })) || undefined;
}
