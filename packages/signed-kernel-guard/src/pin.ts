import { findCommit, GateError, isAncestor, type Repository } from "#core";

/**
 * The commit to trust, given a pinned one whose ancestors are never judged again. Until the protected
 * branch has reached the pin, only history that leads to it or grows from it can be judged.
 */
export async function pinnedBase(
  repository: Repository,
  { base, head, trustedCommit }: { base: string | undefined; head: string; trustedCommit: string },
): Promise<string> {
  // A branch or tag is something that a push could move, and a short id is something it could imitate.
  const pin = await findCommit(repository, trustedCommit);
  if (pin !== trustedCommit.toLowerCase()) {
    throw new GateError(
      `The trusted commit "${trustedCommit}" is not the full id of a commit in this repository.`,
      "Pin a full commit id, as `git rev-parse` prints it, and push a history that holds it.",
    );
  }
  if (base !== undefined && (await isAncestor(repository, pin, base))) return base;
  if (base === undefined || (await isAncestor(repository, base, pin))) {
    if (await isAncestor(repository, pin, head)) return pin;
    if (await isAncestor(repository, head, pin)) return head;
  }
  throw new GateError(
    `This history does not lead through the trusted commit ${pin.slice(0, 12)}.`,
    "Rebase the work onto that commit, or pin a commit of the protected branch.",
  );
}
