import { z } from "zod";
import { GateError, plural, SECOND } from "#core";
import type { Policy } from "#fitness-gate";
import { lockHolder, raiseAlert } from "#ledger";
import { currentPolicy, landedTip } from "../policy.js";
import { statusOf } from "../requests/state.js";
import { findRequest, type StoredRequest } from "../requests/store.js";
import { addRequest, recentRestarts, SUPERVISOR_LOCK } from "../supervisor/requests.js";
import { obtainConfirmation, refusal } from "./confirm.js";
import { defineTool, required, type ToolContext } from "./definition.js";
import { status } from "./status.js";
import { submit } from "./submit.js";

const parameters = z.object({
  reason: z.string().max(2000).optional().describe("Why. Required to restart or exit."),
  request: z.string().optional().describe('For "resume": the id of a request, as "status" lists it.'),
});

export const selfControl = defineTool("self_control", "See and control your own process.", parameters, {
  status: {
    summary:
      "what runs, what has landed, what waits for a person, and the output of code that was rolled back",
    aliases: ["state", "info"],
    run: (_, context) => status(context),
  },
  restart: {
    summary: "after a person confirms and a delay, restart on the latest landed code",
    run: ({ reason }, context) => control("restart", required(reason, "reason"), context),
  },
  exit: {
    summary: "after a person confirms and a delay, stop for good",
    run: ({ reason }, context) => control("exit", required(reason, "reason"), context),
  },
  resume: {
    summary: "carry out a landing, restart or exit that was left waiting for a person",
    run: ({ request }, context) => resume(required(request, "request"), context),
  },
});

async function resume(id: string, context: ToolContext): Promise<string> {
  const request = findRequest(context.ledger, id);
  const { action, commit, reverts, reason } = request;
  const status = await statusOf(context.repository, request);
  const canGoOn = status.state === "approved" || (status.state === "waiting" && context.confirm);
  if (!canGoOn) throw refusal(request, status);
  if (action !== "land") return control(action, reason, context, request);
  return submit({ source: commit, head: commit, reverts }, reason, context, request);
}

async function control(
  action: "restart" | "exit",
  reason: string,
  context: ToolContext,
  request?: StoredRequest,
): Promise<string> {
  const { repository, ledger, actor, task } = context;
  const policy = await currentPolicy(repository);
  const { delaySeconds } = policy.selfRepair;
  assertSupervised(action, context);
  if (action === "restart") await enforceRestartLimit(policy, context);
  if (request) await assertStillTip(request.commit, context);
  const commit = request?.commit ?? (await landedTip(repository));
  const permission = await obtainConfirmation(request ?? { action, commit, reason }, context);
  // A person may take hours to answer.
  assertSupervised(action, context);
  if (permission.signed) await assertStillTip(commit, context);
  permission.use();
  const dueAt = ledger.now() + delaySeconds * SECOND;
  addRequest(ledger, { action, reason, actor, task, dueAt, signed: permission.signed });
  return `The ${action} takes effect in ${plural(delaySeconds, "second")}, so finish your reply now. Until then a person can stop it with \`fitness-gate supervise cancel\`.`;
}

function assertSupervised(action: "restart" | "exit", { ledger }: ToolContext): void {
  if (lockHolder(ledger.stateDir, SUPERVISOR_LOCK)) return;
  const remedy = `Ask the user to ${action === "exit" ? "stop" : "restart"} you. Under \`fitness-gate supervise\`, you can ask them to confirm it here.`;
  throw new GateError("No supervisor is running.", remedy);
}

async function assertStillTip(commit: string, { repository }: ToolContext): Promise<void> {
  if (commit === (await landedTip(repository))) return;
  throw new GateError(
    `The request was made for ${commit}, and the protected branch has moved since. Nothing was done.`,
    "Ask again, so that a person answers for the new tip.",
  );
}

async function enforceRestartLimit(
  { alerts, selfRepair: settings }: Policy,
  { repository, ledger }: ToolContext,
): Promise<void> {
  if (recentRestarts(ledger) < settings.maxRestartsPerHour) return;
  const message = `The limit of ${plural(settings.maxRestartsPerHour, "restart")} per hour is reached.`;
  const afterId = ledger.latest({ kind: "restart" })?.id;
  if (!ledger.latest({ kind: "alert", subject: "restart-refused", afterId })) {
    await raiseAlert(repository, alerts, { event: "restart-refused", message });
  }
  throw new GateError(message, "Restarting is not fixing the fault. Tell the user what you found.");
}
