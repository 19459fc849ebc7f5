import { z } from "zod";
import { proposeRevert, renderForAgent, type Proposal } from "#fitness-gate";
import { landedTip } from "../policy.js";
import { defineTool, required, type ToolContext } from "./definition.js";
import { diff, history } from "./history.js";
import { pagingParameters } from "./paging.js";
import { commitProposal, proposalParameters } from "./proposal.js";
import { tryProposal } from "./scenarios.js";
import { gateRefusal, judge, submit } from "./submit.js";

const parameters = z.object({
  reason: z.string().max(2000).optional().describe("Why the change is needed. Required to submit or revert."),
  ...proposalParameters,
  commit: z
    .string()
    .optional()
    .describe('For "diff" and "revert": a commit of "history". Default: the latest.'),
  ...pagingParameters,
});

type Input = z.output<typeof parameters>;

export const selfModify = defineTool(
  "self_modify",
  "Change your own source through the gate. New code must be called from production code and run in a scenario.",
  parameters,
  {
    check: { summary: "judge a change, and land nothing", aliases: ["validate", "dry_run"], run: check },
    try: {
      summary: "run only the scenarios that a change adds; show their output, and which new functions ran",
      run: async (input, context) =>
        tryProposal(context.repository, await propose(input, "Try a scenario", context)),
    },
    submit: {
      summary: "judge a change, have a person confirm it, and land it; it runs after a restart",
      async run(input, context) {
        const reason = required(input.reason, "reason");
        return submit(await propose(input, reason, context), reason, context);
      },
    },
    history: {
      summary: "what has landed, newest first, and what was rolled back",
      aliases: ["log"],
      run: history,
    },
    diff: { summary: "what a commit of the history or a proposal changes", aliases: ["show"], run: diff },
    revert: {
      summary: "undo a landing with a new commit, which is judged, confirmed and landed like any other",
      async run(input, context) {
        const reason = required(input.reason, "reason");
        return submit(
          await proposeRevert(context.repository, { landing: input.commit, reason }),
          reason,
          context,
        );
      },
    },
  },
);

async function check(input: Input, context: ToolContext): Promise<string> {
  const reason = input.reason ?? "Check a change";
  const report = await judge(await propose(input, reason, context), reason, context);
  if (report.verdict !== "approve") throw await gateRefusal(report, context);
  return `${renderForAgent(report)}\nNothing has landed. The action "submit" lands it.`;
}

async function propose(input: Input, reason: string, { repository }: ToolContext): Promise<Proposal> {
  const head = await commitProposal(repository, await landedTip(repository), input, reason);
  return { source: head, head };
}
