import { GateError } from "../errors.js";
import type { Repository } from "./repository.js";

/** The commit that a revision names, through annotated tags, if it names one. */
export async function findCommit(repository: Repository, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const id = await repository.text(args, { allow: [1, 128] });
  return /^[0-9a-f]+$/.test(id) ? id : undefined;
}

export async function resolveCommit(repository: Repository, revision: string): Promise<string> {
  const [id] = await Promise.all([findCommit(repository, revision), refuseAmbiguous(repository, revision)]);
  if (id !== undefined) return id;
  if (revision === "HEAD") throw new GateError("This branch has no commit yet.", "Make a first commit.");
  throw new GateError(
    `Unknown revision "${revision}": it names no commit in this repository.`,
    `Check its spelling, or fetch it with \`git fetch${repository.shallow ? " --unshallow" : ""}\`.`,
  );
}

/** Anyone may push a tag called `main` or `origin/main`, and git would take that for the branch. */
async function refuseAmbiguous(repository: Repository, revision: string): Promise<void> {
  // git reads these in one way, whatever refs exist.
  if (/^(HEAD|refs\/.+|[0-9a-f]{40}|[0-9a-f]{64})([~^].*)?$/.test(revision)) return;
  const args = ["-c", "core.warnAmbiguousRefs=true", "rev-parse", "--verify", "--end-of-options", revision];
  const { stderr } = await repository.run(args, { allow: [1, 128] });
  const name = /refname '(.*)' is ambiguous/.exec(stderr)?.[1];
  if (name === undefined) return;
  throw new GateError(
    `The name "${name}" is ambiguous: more than one tag or branch has it.`,
    `Give the full name, such as refs/heads/BRANCH or refs/remotes/origin/BRANCH. \`git show-ref\` lists them.`,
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
