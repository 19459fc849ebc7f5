import { MINUTE } from "#core";
import { openGoverned } from "#fitness-gate";
import { isAhead, lastHour, Ledger, lockHolder, type Entry } from "#ledger";

export const SUPERVISOR_LOCK = "supervisor";

/** A stream of requests cannot put a restart off for longer than this. */
const MAX_EXTENSION_MS = MINUTE;

/** A `request` entry: its subject is `restart` or `exit`. The ledger is the channel to the supervisor. */
export type ControlRequest = Entry<{
  dueAt: number;
  /** The request that a person signed for. A restart then brings up its commit, and otherwise the latest tip. */
  signed?: { id: string; commit: string };
}>;

export function addRequest(
  ledger: Ledger,
  {
    action,
    dueAt,
    signed,
    ...who
  }: { action: string; reason: string; actor: string; task: string | undefined } & ControlRequest["data"],
): void {
  ledger.append({ kind: "request", subject: action, status: "pending", ...who, data: { dueAt, signed } });
}

export function pendingRequests(ledger: Ledger): ControlRequest[] {
  const last = ledger.latest({ kind: "request" });
  if (last?.status !== "pending") return [];
  const afterId = ledger.latest({ kind: "request", status: ["served", "cancelled", "expired"] })?.id;
  return ledger.list({ kind: "request", status: "pending", afterId });
}

/** Pending requests share one restart, which waits until the delay of each has passed. */
export function areDue(requests: readonly ControlRequest[], now: number): boolean {
  const times = requests.map(({ at, data }) => (isAhead(at, now) ? now : data.dueAt));
  return times.length > 0 && now >= Math.min(Math.max(...times), times[0]! + MAX_EXTENSION_MS);
}

/** Closes and returns every pending request. The transaction keeps one from being both served and cancelled. */
export function closeRequests(
  ledger: Ledger,
  status: "served" | "cancelled" | "expired",
  actor?: string,
): ControlRequest[] {
  return ledger.transaction(() => {
    const requests = pendingRequests(ledger);
    if (requests.length > 0)
      ledger.append({ kind: "request", status, actor, data: { requests: requests.map(({ id }) => id) } });
    return requests;
  });
}

/** Cancels the restarts and exits that have not taken effect yet, and returns their reasons. */
export async function cancelRequests({
  cwd = process.cwd(),
  actor,
}: { cwd?: string; actor?: string } = {}): Promise<string[]> {
  const ledger = new Ledger((await openGoverned(cwd)).stateDir);
  return closeRequests(ledger, "cancelled", actor).map(({ reason = "" }) => reason);
}

/** The `start` entry of what runs now, if a supervisor runs. */
export function currentStart(ledger: Ledger): Entry | undefined {
  return lockHolder(ledger.stateDir, SUPERVISOR_LOCK) && ledger.latest({ kind: "start" });
}

/** Counted in the ledger, so that restarting the supervisor does not reset the limit. */
export function recentRestarts(ledger: Ledger): number {
  return ledger.count({ kind: "restart", ...lastHour(ledger.now()) });
}
