import { APPROVALS_DIRECTORY, isRegularFile, type Patch, type TreeEntry } from "#core";
import { APPROVAL_NAMESPACE, parseStatement, splitApproval, type Statement } from "../approval-file.js";
import { digest } from "../digest.js";
import type { Trees } from "../git/trees.js";
import { NO_KERNEL, type Claim } from "../rule.js";
import type { Verification } from "../ssh/keygen.js";
import { inBatches, verifyAgainst, type Inquiry } from "./inquiry.js";

export interface ApprovalFile {
  path: string;
  payload: Buffer;
  signature: string;
  statement: Statement;
  /** The trusted tree holds the same payload, under whatever name. */
  spent: boolean;
}

export interface ApprovalClaim extends Claim {
  kind: "approval";
  file: ApprovalFile;
  expired: boolean;
  /** Absent when no tree in sight has the kernel that it starts from. */
  verification: Verification | undefined;
}

export interface ApprovalChanges {
  added: ApprovalFile[];
  /** New files that are no approvals. */
  unreadable: string[];
  /** Approvals of the trusted tree that were deleted, moved or edited. */
  lost: string[];
}

export async function approvalChanges(trees: Trees, patch: Patch): Promise<ApprovalChanges> {
  const before = await trees.directory(patch.before, APPROVALS_DIRECTORY);
  const after = await trees.directory(patch.after, APPROVALS_DIRECTORY);
  const open = async (entry: TreeEntry | undefined): Promise<ReturnType<typeof splitApproval>> =>
    entry && isRegularFile(entry) ? splitApproval(await trees.read(entry.id, "blob")) : undefined;
  const changes: ApprovalChanges = { added: [], unreadable: [], lost: [] };
  if (before === after) return changes;
  const held = await Promise.all((await trees.compare(trees.empty, before)).map((it) => open(it.after)));
  const spent = new Set(held.flatMap((parts) => (parts ? [digest(parts.payload)] : [])));
  for (const difference of await trees.compare(before, after, `${APPROVALS_DIRECTORY}/`)) {
    const { path } = difference;
    if (await open(difference.before)) changes.lost.push(path);
    const parts = await open(difference.after);
    const statement = parts && parseStatement(parts.payload);
    if (statement) changes.added.push({ path, ...parts, statement, spent: spent.has(digest(parts.payload)) });
    else if (difference.after) changes.unreadable.push(path);
  }
  return changes;
}

/** `treeWith` gives a tree for each kernel in sight, which says whose signature counts there. */
export function approvalClaims(
  inquiry: Inquiry,
  files: readonly ApprovalFile[],
  treeWith: ReadonlyMap<string, string>,
): Promise<ApprovalClaim[]> {
  return inBatches(files, 4, async (file) => {
    const { from, to, expires } = file.statement;
    const listing = treeWith.get(inquiry.bootstrap && from === NO_KERNEL ? to : from);
    const verification =
      listing === undefined
        ? undefined
        : await verifyAgainst(inquiry, listing, { ...file, namespace: APPROVAL_NAMESPACE });
    const expired = inquiry.now > new Date(expires);
    return {
      kind: "approval",
      from,
      to,
      payload: digest(file.payload),
      signed: verification?.valid ?? false,
      fresh: !expired && !file.spent,
      file,
      expired,
      verification,
    };
  });
}
