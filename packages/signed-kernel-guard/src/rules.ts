import { findingFactory, type Rule } from "#core";

export const RULES = {
  "kernel-unsigned": {
    check: "kernel",
    severity: "reject",
    summary: "A commit changes the kernel without a good signature from a listed key.",
    reason:
      "The kernel holds the rules that constrain the agent, so only a person may change it. The commit is unsigned, or its key is unknown or expired, or its signature is not one SSH signature of that commit.",
    fix: "Take the change out of the commit, or have a listed person sign it or run `fitness-gate approve`.",
    awaitsPerson: true,
    fixed: true,
  },
  "kernel-unapproved": {
    check: "kernel",
    severity: "reject",
    summary: "No chain of signatures leads from the protected branch's kernel to the patch's.",
    reason:
      "A merge can produce a kernel that nobody saw, or bring back a signed change that was since reverted. This also happens when both sides changed the kernel, or when `signing` asks for more signatures than there are.",
    fix: "Have a listed person rebase and sign, or run `fitness-gate approve`.",
    awaitsPerson: true,
    fixed: true,
  },
  "kernel-grant-dropped": {
    check: "kernel",
    severity: "reject",
    summary: "A signed kernel change is in the patch's history, but its effect is gone.",
    reason: "A merge can throw away a signed revocation, while the history still looks as if it applied.",
    fix: "Keep the signed change, have a listed person sign its revert, or take it out of the branch.",
    fixed: true,
  },
  "kernel-incomplete": {
    check: "kernel",
    severity: "reject",
    summary: "The patch leaves no policy, or too few usable keys.",
    reason:
      "Without a policy, nothing is protected. Without enough valid keys for every entry of `signing`, nobody could change the kernel again.",
    fix: "Restore the file, or correct the line that the finding names.",
    fixed: true,
  },
  "kernel-symlink": {
    check: "kernel",
    severity: "reject",
    summary: "The kernel holds a symbolic link.",
    reason: "A signature covers the link and not its target, which could then change freely.",
    fix: "Replace the link with the file or directory that it points to.",
    fixed: true,
  },
  "kernel-leak": {
    check: "kernel",
    severity: "review",
    summary: "The patch changes an unprotected file that kernel code imports.",
    reason: "What the kernel imports runs as the kernel, so its behaviour can be changed through that file.",
    fix: "Have a person run `fitness-gate approve`. To close the leak, add the file to `kernel` or drop the import.",
  },
  "kernel-bootstrap": {
    check: "kernel",
    severity: "note",
    summary: "The patch brings the first policy.",
    reason: "There is no earlier list of signers, so one of the policy's own signers vouches for it.",
    fix: "Check that `fitness-gate signers list` shows only people's keys.",
    fixed: true,
  },
  "approval-removed": {
    check: "kernel",
    severity: "reject",
    summary: "The patch deletes, moves or edits an approval that has landed.",
    reason: "Landed approvals are the record that keeps each of them from being used again.",
    fix: "Restore the file from the protected branch. `fitness-gate approve` does so too.",
    awaitsPerson: true,
    fixed: true,
  },
  "approval-malformed": {
    check: "kernel",
    severity: "reject",
    summary: "The patch puts something other than an approval among the approvals.",
    reason: "No signature covers that folder and no other check reads it, so it may hold nothing else.",
    fix: "Delete the file, or move it elsewhere.",
    fixed: true,
  },
  "approval-unused": {
    check: "kernel",
    severity: "note",
    summary: "An approval in the patch does not count.",
    reason: "It has expired, was used before, has no good signature, or was signed for another kernel.",
    fix: "Delete it. If the patch still needs one, have a listed person run `fitness-gate approve` again.",
    fixed: true,
  },
} satisfies Record<string, Rule>;

export const createFinding = findingFactory(RULES);
