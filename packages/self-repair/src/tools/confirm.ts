import { setTimeout as sleep } from "node:timers/promises";
import { GateError, mask, printable, SECOND } from "#core";
import type { Policy } from "#fitness-gate";
import { raiseAlert } from "#ledger";
import { currentPolicy } from "../policy.js";
import { describeRequest, wishOf } from "../requests/question.js";
import { openRequests, signedStatus, type RequestStatus } from "../requests/state.js";
import { readOutcome, storeOutcome, storeRequest, type StoredRequest } from "../requests/store.js";
import type { Confirm, ToolContext } from "./definition.js";

/** What the agent wants. With an `id` it is a stored request, which is taken up again. */
export type Question = StoredRequest | Pick<StoredRequest, "action" | "commit" | "reason" | "reverts">;

export interface Permission {
  /** Set when the yes is a signature, which holds for this commit alone. */
  signed?: Pick<StoredRequest, "id" | "commit">;
  /** Throws when a signed yes has been taken back, or has lapsed, since it was read. */
  assertValid(): Promise<void>;
  /** Spends a signed yes. Throws when another call has spent it. */
  use(): void;
}

const POLL_MS = 500;
const HARNESS = "harness";
const UNSIGNED: Permission = { async assertValid() {}, use() {} };

/**
 * Returns only when a person has said yes, or the policy requires no confirmation. The request is stored before
 * anybody is asked, so it outlives this call and this process.
 */
export async function obtainConfirmation(question: Question, context: ToolContext): Promise<Permission> {
  const { repository, ledger, task } = context;
  const policy = await currentPolicy(repository);
  if (!policy.selfRepair.confirm[question.action]) return UNSIGNED;
  const request = "id" in question ? question : await findOrStore(question, policy, context);
  const { reason } = question;
  const record = (status: "confirmed" | "declined" | "unanswered", actor?: string): void =>
    storeOutcome(ledger, request, { status, actor, reason, task, wish: wishOf(request) });

  let status = await signedStatus(repository, request);
  if (status.state === "waiting") {
    const said = await waitForAnswer({ ...request, reason }, policy, context);
    status = await signedStatus(repository, request);
    if (said === false) record("declined", HARNESS);
    if (said === false) throw refusal(request, { state: "denied" });
    if (said && (status.state === "waiting" || status.state === "approved")) {
      record("confirmed", HARNESS);
      return UNSIGNED;
    }
  }
  if (status.state !== "approved") {
    record(status.state === "denied" ? "declined" : "unanswered", status.answeredBy);
    throw refusal(request, status);
  }
  const assertUnspent = (): void => {
    const outcome = readOutcome(ledger, request);
    if (outcome) throw refusal(request, { state: outcome.status === "confirmed" ? "used" : "denied" });
  };
  assertUnspent();
  const use = (): void =>
    ledger.transaction(() => {
      assertUnspent();
      record("confirmed", status.answeredBy);
    });
  const assertValid = async (): Promise<void> => {
    const now = await signedStatus(repository, request);
    if (now.state !== "approved") throw refusal(request, now);
  };
  return { signed: { id: request.id, commit: request.commit }, assertValid, use };
}

export function refusal(
  { id, expiresAt }: StoredRequest,
  { state, answeredBy, notice }: RequestStatus,
): GateError {
  if (state === "waiting") {
    return new GateError(
      `A person must confirm this, and there is nobody to ask. Nothing was done.${notice ? ` ${notice}` : ""}`,
      `It waits as request ${id} until ${expiresAt}. Tell the user to run \`fitness-gate requests approve ${id}\`. Then call self_control's action "resume" with that request.`,
    );
  }
  const cause =
    state === "denied"
      ? `declined${answeredBy ? ` (${answeredBy})` : ""}`
      : `the request ${id} ${state === "used" ? "was already used" : "has expired"}`;
  return new GateError(
    `A person must confirm this, and ${cause}. Nothing was done.`,
    "Tell the user what you wanted to do, and why.",
  );
}

/** An agent that asks again for the same thing gets the same request, and a person gets one alert. */
async function findOrStore(
  question: Question,
  { selfRepair: settings }: Policy,
  { repository, ledger, actor, task }: ToolContext,
): Promise<StoredRequest> {
  const open = await openRequests(
    repository,
    (it) => it.action === question.action && it.commit === question.commit,
  );
  const expiresAt = new Date(ledger.now() + settings.confirm.expirySeconds * SECOND).toISOString();
  return (
    open.find(({ state }) => state === "approved") ??
    open[0] ??
    storeRequest(ledger, { ...question, expiresAt, actor, task })
  );
}

/**
 * Gives the callback's answer. Gives `undefined` when there is nobody to ask, or once a signed answer or the expiry
 * has come first. An abort throws, and leaves the request waiting.
 */
async function waitForAnswer(
  request: StoredRequest,
  policy: Policy,
  context: ToolContext,
): Promise<boolean | undefined> {
  const { repository, confirm } = context;
  let alert: Promise<void> | undefined;
  const alertOnce = (): Promise<void> => (alert ??= announce(request, policy, context));
  const settled = new AbortController();
  const signal = AbortSignal.any([settled.signal, repository.signal ?? settled.signal]);
  const watchLedger = async (): Promise<undefined> => {
    do {
      await sleep(POLL_MS, undefined, { signal });
      // Not at once, since a callback that answers by a rule needs nobody's attention.
      void alertOnce();
    } while ((await signedStatus(repository, request)).state === "waiting");
  };
  try {
    const message = confirm && (await describeRequest(repository, request));
    const { id, action, reason } = request;
    const said =
      message &&
      (await Promise.race([
        ask(confirm, { id, action, reason: mask(reason), message, signal }),
        watchLedger(),
      ]));
    repository.signal?.throwIfAborted();
    if (typeof said === "boolean") return said;
    await alertOnce();
    return undefined;
  } catch (error) {
    // The request goes on waiting, so a person must hear of it. An abort does not wait for that.
    void alertOnce();
    repository.signal?.throwIfAborted();
    throw error;
  } finally {
    settled.abort();
  }
}

/** A callback that throws has reached nobody. */
async function ask(confirm: Confirm, request: Parameters<Confirm>[0]): Promise<boolean | undefined> {
  try {
    return (await confirm(request)) === true;
  } catch {
    return undefined;
  }
}

async function announce(
  request: StoredRequest,
  { alerts }: Policy,
  { repository, ledger }: ToolContext,
): Promise<void> {
  const { id, action, commit, reason, expiresAt, entry } = request;
  const event = "request-waiting";
  if (ledger.latest({ kind: "alert", subject: event, afterId: entry, contains: id })) return;
  const message = `The agent asks to ${wishOf(request)}. Answer with \`fitness-gate requests approve ${id}\` or \`deny\`. Its reason: ${printable(reason)}`;
  await raiseAlert(repository, alerts, { event, message, details: { id, action, commit, expiresAt } });
}
