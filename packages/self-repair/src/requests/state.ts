import type { Repository } from "#core";
import { Ledger } from "#ledger";
import { statementOf, verifyAnswer } from "./signatures.js";
import { readOutcome, readRequests, readSignatures, type StoredRequest } from "./store.js";

export interface RequestStatus {
  /** `approved` is signed for and not yet carried out; after that, or after a yes in the harness, it is `used`. */
  state: "waiting" | "approved" | "denied" | "expired" | "used";
  /** The name of the key that signed, or "harness" for the `confirm` callback. */
  answeredBy?: string;
  /** Why a recorded answer does not count. */
  notice?: string;
}

export function hasExpired(ledger: Ledger, { expiresAt }: StoredRequest): boolean {
  return ledger.now() >= Date.parse(expiresAt);
}

export async function statusOf(repository: Repository, request: StoredRequest): Promise<RequestStatus> {
  const outcome = readOutcome(new Ledger(repository.stateDir), request);
  if (!outcome) return signedStatus(repository, request);
  return { state: outcome.status === "confirmed" ? "used" : "denied", answeredBy: outcome.actor };
}

/** By the signatures, each verified now. A denial wins, so a person can take an approval back until it is used. */
export async function signedStatus(repository: Repository, request: StoredRequest): Promise<RequestStatus> {
  const ledger = new Ledger(repository.stateDir);
  let notice: string | undefined;
  for (const answer of ["deny", "approve"] as const) {
    for (const signature of readSignatures(ledger, request, answer)) {
      const result = await verifyAnswer(repository, statementOf(repository, request, answer), signature);
      if (!result.valid) notice = `A recorded answer does not count: it ${result.detail}.`;
      else if (answer === "deny") return { state: "denied", answeredBy: result.principal };
      else
        return { state: hasExpired(ledger, request) ? "expired" : "approved", answeredBy: result.principal };
    }
  }
  return { state: hasExpired(ledger, request) ? "expired" : "waiting", notice };
}

/** The requests that wait for an answer, or are approved and wait to be carried out. Oldest first. */
export async function openRequests(
  repository: Repository,
  wanted: (request: StoredRequest) => boolean = () => true,
): Promise<(StoredRequest & RequestStatus)[]> {
  const ledger = new Ledger(repository.stateDir);
  const open = [];
  for (const request of readRequests(ledger).filter((it) => wanted(it) && !hasExpired(ledger, it))) {
    const status = await statusOf(repository, request);
    if (status.state === "waiting" || status.state === "approved") open.push({ ...request, ...status });
  }
  return open;
}
