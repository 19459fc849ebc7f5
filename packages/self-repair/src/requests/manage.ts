// What a person does with requests, from any process. None of it runs a patch's code, since a key is at hand.
import { GateError, SIGNERS_PATH, type Repository } from "#core";
import { findKey, openGoverned } from "#fitness-gate";
import { Ledger } from "#ledger";
import { signDetached } from "#signed-kernel-guard";
import { describeRequest } from "./question.js";
import { listedSigners, NAMESPACE, statementOf, verifyAnswer } from "./signatures.js";
import { openRequests, statusOf, type RequestStatus } from "./state.js";
import { findRequest, readRequests, storeAnswer, type Answer, type StoredRequest } from "./store.js";

/** A request for a person's confirmation. Times are in ISO 8601. */
export interface AgentRequest extends Omit<StoredRequest, "entry" | "reverts">, RequestStatus {}

export interface ShownRequest extends AgentRequest {
  /** The question, with the diff of a landing: masked, and safe to print. */
  message: string;
}

interface Location {
  /** A directory of the repository. Default: the current one. */
  cwd?: string;
  signal?: AbortSignal;
}

export interface AnswerOptions extends Location {
  id: string;
  answer: Answer;
  /** A private key, or the .pub of one in the ssh-agent. Default: git's signing key, or a listed key in the agent. */
  key?: string;
  /** Shows the request before the key is used. Unless it gives `true`, nothing is signed. */
  confirm?: (request: ShownRequest) => boolean | Promise<boolean>;
}

const open = ({ cwd = process.cwd(), signal }: Location): Promise<Repository> => openGoverned(cwd, signal);

/** The requests that are waiting or approved, oldest first. With `all`, the closed ones too. */
export async function listRequests(options: Location & { all?: boolean } = {}): Promise<AgentRequest[]> {
  const repository = await open(options);
  if (!options.all) return (await openRequests(repository)).map(published);
  const requests = [];
  for (const request of readRequests(new Ledger(repository.stateDir)))
    requests.push(await withStatus(repository, request));
  return requests;
}

export async function showRequest(options: Location & { id: string }): Promise<ShownRequest> {
  const repository = await open(options);
  return show(repository, findRequest(new Ledger(repository.stateDir), options.id));
}

/** Signs an answer and records it. It carries nothing out: that is for the harness. Gives the request as it then is. */
export async function answerRequest(options: AnswerOptions): Promise<AgentRequest> {
  const { id, answer, key, cwd = process.cwd(), confirm } = options;
  if (answer !== "approve" && answer !== "deny")
    throw new GateError(`"${String(answer)}" is no answer.`, 'Give "approve" or "deny".');
  const repository = await open(options);
  const ledger = new Ledger(repository.stateDir);
  const request = findRequest(ledger, id);
  assertAnswerable(await withStatus(repository, request), answer);
  // The key is chosen first, so that nobody reads a diff that they cannot sign for.
  const signers = await listedSigners(repository);
  const withKey = await findKey(repository, { key, cwd, signers, namespace: NAMESPACE });
  if (confirm && (await confirm(await show(repository, request))) !== true)
    return withStatus(repository, request);

  const statement = statementOf(repository, request, answer);
  const signature = await withKey((signing) => signDetached(statement, signing));
  const verification = await verifyAnswer(repository, statement, signature);
  if (!verification.valid) {
    throw new GateError(
      `The answer would not count: it ${verification.detail}.`,
      `Sign with a key that ${SIGNERS_PATH} lists on the protected branch, for ${NAMESPACE}.`,
    );
  }
  // A person may read for minutes.
  assertAnswerable(await withStatus(repository, request), answer);
  storeAnswer(ledger, request, { answer, principal: verification.principal, signature });
  return withStatus(repository, request);
}

function assertAnswerable({ id, state, answeredBy }: AgentRequest, answer: Answer): void {
  if (state === "waiting" || (state === "approved" && answer === "deny")) return;
  throw new GateError(
    `The request ${id} is ${state}${answeredBy ? `; ${answeredBy} answered it` : ""}.`,
    state === "approved"
      ? "The harness can carry it out now."
      : "If it is still wanted, have the agent ask again.",
  );
}

async function show(repository: Repository, request: StoredRequest): Promise<ShownRequest> {
  const message = await describeRequest(repository, request, { whole: true });
  return { ...(await withStatus(repository, request)), message };
}

async function withStatus(repository: Repository, request: StoredRequest): Promise<AgentRequest> {
  return published({ ...request, ...(await statusOf(repository, request)) });
}

function published({
  entry: _entry,
  reverts: _reverts,
  ...request
}: StoredRequest & RequestStatus): AgentRequest {
  return request;
}
