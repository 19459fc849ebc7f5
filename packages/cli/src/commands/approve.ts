import type { ApprovalReview } from "#fitness-gate";
import { defineCommand, EXIT, type Call } from "../command.js";
import { confirmSigning } from "../confirm.js";
import { BASE } from "../options.js";

export const approve = defineCommand({
  usage: "approve",
  summary: "Show what needs a person's approval, sign it, and commit the approval",
  options: {
    key: {
      type: "string",
      describe:
        "A private key, or the .pub of one in the ssh-agent (default: git's user.signingkey, or a listed key in the agent)",
    },
    base: BASE,
    allow: { type: "string", array: true, describe: "Also clear this rule's rejects; may be repeated" },
    expires: {
      type: "string",
      default: "7d",
      describe: "How long it may wait to land: 30m, 12h, 7d or YYYY-MM-DD",
    },
    reason: { type: "string", describe: "Why, for the commit message and the ledger" },
    yes: { type: "boolean", describe: "Sign without asking" },
  },
  async run(call) {
    const { args, cwd, signal } = call;
    const gate = await import("#fitness-gate");
    const { renderApproval, renderReview } = await import("../report/approval.js");
    const approval = await gate.approve({
      cwd,
      signal,
      key: args.key,
      base: args.base,
      allow: args.allow?.flatMap((list) => list.split(",")),
      expires: args.expires,
      reason: args.reason,
      confirm: (review) => showAndAsk(review, renderReview(review), call),
    });
    return {
      status: !approval.approved && approval.cause === "declined" ? EXIT.reject : 0,
      json: approval,
      text: () => renderApproval(approval, gate.describeScope(approval)),
    };
  },
});

async function showAndAsk(
  review: ApprovalReview,
  text: string,
  { args, format, signal }: Call<{ yes: boolean | undefined }>,
): Promise<boolean> {
  (format === "json" ? process.stderr : process.stdout).write(text);
  if (!args.yes && !(await confirmSigning(signal))) return false;
  // ssh-keygen asks for the touch too, but its output goes to a pipe.
  if (review.signers.some(({ type }) => type.startsWith("sk-"))) {
    process.stderr.write("If your key is a FIDO token, touch it now.\n");
  }
  return true;
}
