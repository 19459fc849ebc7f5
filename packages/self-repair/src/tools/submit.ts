// The way from a commit to the protected branch: one judgement, a person's yes, the landing.
import { GateError, isAncestor, MINUTE } from "#core";
import {
  judgeProposal,
  landProposal,
  onlyAwaitsPerson,
  renderForAgent,
  type Proposal,
  type Report,
} from "#fitness-gate";
import { landedTip } from "../policy.js";
import type { StoredRequest } from "../requests/store.js";
import { obtainConfirmation } from "./confirm.js";
import type { ToolContext } from "./definition.js";
import { scenarioAdvice } from "./scenarios.js";
import { dropProposal, saveProposal } from "./proposal-branches.js";

/** Signatures and waivers expire, so a verdict that has waited longer than this is not landed on. */
const VERDICT_LIFETIME_MS = 15 * MINUTE;

export async function judge(proposal: Proposal, reason: string, context: ToolContext): Promise<Report> {
  const { repository, actor, checks } = context;
  return judgeProposal(repository, proposal, { base: await landedTip(repository), reason, actor, checks });
}

/** @param request The stored request, when one is resumed. */
export async function submit(
  proposal: Proposal,
  reason: string,
  context: ToolContext,
  request?: StoredRequest,
): Promise<string> {
  const { repository, ledger, actor, checks } = context;
  const { head: commit, reverts } = proposal;
  const report = await judge(proposal, reason, context);
  const judgedAt = ledger.now();
  if (report.verdict !== "approve" && !onlyAwaitsPerson(report)) throw await gateRefusal(report, context);
  if (report.verdict === "approve") await assertChanges(proposal, report, context);
  // Before anybody is asked, since the harness may not live to hear the answer, and git collects a loose commit.
  const waits = `the change waits on the branch ${await saveProposal(repository, commit)}.`;
  if (report.verdict !== "approve")
    throw await gateRefusal(report, context, `Nothing has landed. Tell the user that ${waits}`);

  const question = request ?? { action: "land" as const, commit, reason, reverts };
  const permission = await obtainConfirmation(question, context).catch((error: unknown) => {
    throw error instanceof GateError
      ? new GateError(error.message, `${error.remedy} Meanwhile ${waits}`)
      : error;
  });
  // By id, so that what lands is what the person saw, even if a branch has moved since.
  const options = { cwd: repository.root, reason, actor, checks, signal: repository.signal };
  const landing = await landProposal(options, async () => ({
    ...proposal,
    judged: ledger.now() - judgedAt < VERDICT_LIFETIME_MS ? report : undefined,
    // The wait for the lock and a second judgement can take long.
    beforeMove: () => permission.assertValid(),
  }));
  if (landing.verdict !== "approve") {
    await permission.assertValid();
    throw await gateRefusal(landing, context);
  }
  if (!landing.landed) return renderForAgent(landing);
  // Only now, so that an approval outlasts a landing that failed for a passing reason. A commit lands only once.
  permission.use();
  await dropProposal(repository, commit);
  return [`Landed as ${landing.commit}. It runs after a restart.`, ...landing.notices].join("\n");
}

async function assertChanges(
  { head, reverts }: Proposal,
  { base, tree }: Report,
  { repository }: ToolContext,
): Promise<void> {
  const isUndone = reverts && tree === (await repository.text(["rev-parse", `${base}^{tree}`]));
  if (isUndone || (await isAncestor(repository, head, base!)))
    throw new GateError("The protected branch already holds this change.", "There is nothing to land.");
}

export async function gateRefusal(
  report: Report,
  { repository, withLessons }: ToolContext,
  remedy = "Nothing has landed. Fix the change, and send all of it again.",
): Promise<GateError> {
  const { root: cwd, signal } = repository;
  const findings = renderForAgent((await withLessons?.(report, { cwd, signal })) ?? report);
  return new GateError([findings, ...(await scenarioAdvice(repository, report))].join("\n"), remedy);
}
