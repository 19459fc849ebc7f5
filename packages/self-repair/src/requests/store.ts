// Requests for confirmation, as the ledger holds them. The agent may be able to write it, so nothing that is
// read here allows anything: an entry can only ask, close a request, or carry a signature that is yet to be verified.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { GateError } from "#core";
import type { Entry, Ledger } from "#ledger";

const QUESTION = "question";
const ANSWER = "answer";
const OUTCOME = "confirmation";

const commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const terms = z.object({
  action: z.enum(["land", "restart", "exit"]),
  /** The commit to land, or the protected branch's tip when a restart or exit was asked for. */
  commit,
  expiresAt: z.iso.datetime(),
  /** The landing that the commit undoes. */
  reverts: commit.optional(),
});

export type Terms = z.output<typeof terms>;
export type Answer = "approve" | "deny";

export interface StoredRequest extends Terms {
  id: string;
  reason: string;
  actor: string | undefined;
  task: string | undefined;
  createdAt: string;
  /** Its entry, to which its answers and its outcome refer. */
  entry: number;
}

export function storeRequest(
  ledger: Ledger,
  { reason, actor, task, ...data }: Terms & Pick<StoredRequest, "reason" | "actor" | "task">,
): StoredRequest {
  const subject = randomBytes(6).toString("hex");
  return parse(ledger.append({ kind: QUESTION, subject, reason, actor, task, data, durable: true }))!;
}

/** The first entry with an id is the request. A later copy would otherwise be one that was never used. */
export function findRequest(ledger: Ledger, id: string): StoredRequest {
  const request = parse(ledger.list({ kind: QUESTION, subject: String(id), limit: 1 })[0]);
  if (request) return request;
  throw new GateError(`There is no request "${id}".`, "`fitness-gate requests list --all` shows their ids.");
}

/** Oldest first. */
export function readRequests(ledger: Ledger): StoredRequest[] {
  const first = new Map<string | undefined, Entry>();
  for (const entry of ledger.entries({ kind: QUESTION })) {
    if (!first.has(entry.subject)) first.set(entry.subject, entry);
  }
  return [...first.values()].flatMap((entry) => parse(entry) ?? []);
}

function parse(entry: Entry | undefined): StoredRequest | undefined {
  const { data } = terms.safeParse(entry?.data);
  // One that pruning could remove would make room for a copy.
  if (!entry?.durable || !data || !/^[0-9a-f]{12}$/.test(entry.subject ?? "")) return undefined;
  const { subject, reason = "", actor, task, at, id } = entry;
  return { id: subject!, ...data, reason, actor, task, createdAt: new Date(at).toISOString(), entry: id };
}

export function storeAnswer(
  ledger: Ledger,
  { id, entry }: StoredRequest,
  { answer, principal, signature }: { answer: Answer; principal: string; signature: string },
): void {
  // In hexadecimal, since the ledger would mask base64 as a secret.
  const data = { signature: Buffer.from(signature).toString("hex") };
  ledger.append({
    kind: ANSWER,
    subject: id,
    status: answer,
    actor: principal,
    ref: entry,
    data,
    durable: true,
  });
}

export function readSignatures(ledger: Ledger, { entry }: StoredRequest, answer: Answer): string[] {
  return ledger
    .list<{ signature?: unknown } | null>({ kind: ANSWER, ref: entry, status: answer })
    .map(({ data }) => Buffer.from(String(data?.signature), "hex").toString());
}

/** `confirmed` and `declined` close the request. `actor` is who answered. */
export function storeOutcome(
  ledger: Ledger,
  { id, action, entry }: StoredRequest,
  {
    wish,
    ...outcome
  }: { status: "confirmed" | "declined" | "unanswered"; wish: string } & Pick<
    Entry,
    "actor" | "reason" | "task"
  >,
): void {
  const durable = outcome.status !== "unanswered";
  ledger.append({
    ...outcome,
    kind: OUTCOME,
    subject: action,
    ref: entry,
    durable,
    data: { wish, request: id },
  });
}

export function readOutcome(ledger: Ledger, { entry }: StoredRequest): Entry | undefined {
  return ledger.latest({ kind: OUTCOME, ref: entry, status: ["confirmed", "declined"] });
}
