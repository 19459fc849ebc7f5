import { openGoverned } from "#fitness-gate";
import { Ledger, type Entry } from "#ledger";

export const SUPERVISOR_LOCK = "supervisor";

const HOUR_MS = 3_600_000;
/** A stream of requests cannot put a restart off for longer than this. */
const LONGEST_EXTENSION_MS = 60_000;

/** A `request` entry: its subject is `restart` or `exit`. The ledger is the channel to the supervisor. */
export type Request = Entry<{ dueAt: number }>;

export function addRequest(
  ledger: Ledger,
  {
    action,
    dueAt,
    ...who
  }: { action: string; reason: string; actor: string; task: string | undefined; dueAt: number },
): void {
  ledger.append({ kind: "request", subject: action, status: "pending", ...who, data: { dueAt } });
}

export function pendingRequests(ledger: Ledger): Request[] {
  const last = ledger.latest({ kind: "request" });
  if (last?.status !== "pending") return [];
  const afterId = ledger.latest({ kind: "request", status: ["served", "cancelled", "expired"] })?.id;
  return ledger.list({ kind: "request", status: "pending", afterId });
}

/** Each conversation gets its whole delay, and all share the one restart. */
export function areDue(requests: readonly Request[], now: number): boolean {
  const times = requests.map(({ data }) => data.dueAt);
  return times.length > 0 && now >= Math.min(Math.max(...times), times[0]! + LONGEST_EXTENSION_MS);
}

/** Ends every pending request, and gives them. Of a supervisor and a person who cancels, one wins. */
export function closeRequests(
  ledger: Ledger,
  status: "served" | "cancelled" | "expired",
  actor?: string,
): Request[] {
  return ledger.transaction(() => {
    const requests = pendingRequests(ledger);
    if (requests.length > 0)
      ledger.append({ kind: "request", status, actor, data: { requests: requests.map(({ id }) => id) } });
    return requests;
  });
}

/** Cancels the restarts and exits that have not taken effect yet, and gives their reasons. */
export async function cancelRequests({
  cwd = process.cwd(),
  actor,
}: { cwd?: string; actor?: string } = {}): Promise<string[]> {
  const ledger = new Ledger((await openGoverned(cwd)).stateDir);
  return closeRequests(ledger, "cancelled", actor).map(({ reason = "" }) => reason);
}

/** Counted in the ledger, so that restarting the supervisor does not reset the limit. */
export function recentRestarts(ledger: Ledger): number {
  return ledger.count({ kind: "restart", since: ledger.now() - HOUR_MS });
}
