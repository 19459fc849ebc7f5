// A change that only awaits a person has a branch, on which they can read, approve and land it.
import { findCommit, withoutHooksOrFilters, type Repository } from "#core";

const PREFIX = "proposal-";

const branchOf = (commit: string): string => PREFIX + commit.slice(0, 12);

/** Gives the branch's name. One that exists is left alone, since a person may have added an approval to it. */
export async function saveProposal(repository: Repository, commit: string): Promise<string> {
  const create = ["update-ref", `refs/heads/${branchOf(commit)}`, commit, ""];
  await repository.run([...(await withoutHooksOrFilters(repository)), ...create], { allow: [128] });
  return branchOf(commit);
}

/** For a commit that has landed. git keeps a branch that is checked out. */
export async function dropProposal(repository: Repository, commit: string): Promise<void> {
  if ((await findCommit(repository, `refs/heads/${branchOf(commit)}`)) !== commit) return;
  const remove = ["branch", "--quiet", "-D", branchOf(commit)];
  await repository.run([...(await withoutHooksOrFilters(repository)), ...remove], { allow: [1, 128] });
}

/** The branches that `tip` does not hold, newest first. */
export async function listProposals(
  repository: Repository,
  tip: string,
): Promise<{ branch: string; commit: string; subject: string }[]> {
  const format = "--format=%(refname:lstrip=2) %(objectname) %(subject)";
  const rows = await repository.text([
    "for-each-ref",
    format,
    "--sort=-committerdate",
    `--no-merged=${tip}`,
    `refs/heads/${PREFIX}*`,
  ]);
  return rows
    .split("\n")
    .filter(Boolean)
    .map((row) => {
      const [branch = "", commit = "", ...words] = row.split(" ");
      return { branch, commit, subject: words.join(" ") };
    });
}
