import { findingFactory, type Rule } from "#core";

export const RULES = {
  "cannot-judge": {
    check: "gate",
    severity: "reject",
    summary: "A check could not reach an answer.",
    reason:
      "A crash, missing history, a broken policy or a missing tool leaves the patch unjudged, and the gate never passes in silence. The verdict is `error`.",
    fix: "Follow the remedy in the finding, then run the check again.",
    fixed: true,
  },
  "merge-conflict": {
    check: "gate",
    severity: "reject",
    summary: "Head does not merge cleanly into base.",
    reason:
      "The gate judges the tree that the merge would produce, and there is none. The verdict is `error`; the static checks still report, against the merge base.",
    fix: "Rebase onto the protected branch, or merge it, and resolve the conflict.",
    fixed: true,
  },
  "branch-rewritten": {
    check: "kernel",
    severity: "reject",
    summary:
      "A push deletes the protected branch, rewrites it, or moves the protection to another existing branch.",
    reason: "Each tip is trusted because the one before it was. Dropping commits could undo a revocation.",
    fix: "Fetch, rebase the work onto the protected branch, and push without force. Undo a commit with a revert.",
    fixed: true,
  },
  "landing-limit": {
    check: "gate",
    severity: "reject",
    summary: "The last hour already holds as many landings as the policy allows.",
    reason: "An agent that lands patch after patch is more often in a loop than at work.",
    fix: "Wait until the time in the finding, or have a person raise `landing.maxPerHour`.",
    fixed: true,
  },
  approved: {
    check: "gate",
    severity: "note",
    summary: "A person's approval cleared a finding.",
    reason: "The note stands in for the finding, and names its rule and the signer.",
    fix: "Nothing. Editing the content concerned voids the approval.",
    fixed: true,
  },
  waived: {
    check: "gate",
    severity: "note",
    summary: "A waiver in the policy covers a finding.",
    reason: "The note stands in for the finding, and names its rule, the reason and the last day.",
    fix: "Finish the staged work before the waiver expires.",
    fixed: true,
  },
  "waiver-expired": {
    check: "gate",
    severity: "note",
    summary: "A waiver's date has passed.",
    reason: "A waiver buys time for staged work. Once it expires, what it covered is reported again.",
    fix: "Wire or delete the code and remove the waiver, or have a person sign a later date.",
  },
  "waiver-unused": {
    check: "gate",
    severity: "note",
    summary: "A waiver covers nothing.",
    reason: "A waiver that outlives its cause would hide the next finding at that place.",
    fix: "Remove it from the policy, or correct its `symbol`.",
  },
} satisfies Record<string, Rule>;

export const createFinding = findingFactory(RULES);
