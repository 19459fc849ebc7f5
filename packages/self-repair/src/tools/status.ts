import { printable } from "#core";
import { lockHolder, type Entry } from "#ledger";
import { currentPolicy, landedTip } from "../policy.js";
import { wishOf } from "../requests/question.js";
import { openRequests } from "../requests/state.js";
import { pendingRequests, recentRestarts, currentStart, SUPERVISOR_LOCK } from "../supervisor/requests.js";
import { readStandings, type RollbackData } from "../supervisor/standing.js";
import type { ToolContext } from "./definition.js";
import { clip } from "./paging.js";
import { listProposals } from "./proposal-branches.js";

const MAX_LISTED = 10;

const when = ({ at }: Entry): string => new Date(at).toISOString();
const oneLine = (text = "", max = 500): string => printable(clip(text, max));

export async function status({ repository, ledger, user }: ToolContext): Promise<string> {
  const [{ selfRepair: settings }, tip] = await Promise.all([
    currentPolicy(repository),
    landedTip(repository),
  ]);
  const [requests, proposals] = await Promise.all([openRequests(repository), listProposals(repository, tip)]);
  const supervised = lockHolder(ledger.stateDir, SUPERVISOR_LOCK) !== undefined;
  const start = currentStart(ledger);
  const standings = readStandings(ledger);
  const probation = standings.get(start?.subject ?? "") === "good" ? "" : " It is on probation.";
  const rollback = ledger.latest<RollbackData>({ kind: "rollback" });
  // A harness may print any user's conversation.
  if (rollback && user !== undefined) rollback.data.output = "";
  return [
    supervised
      ? "A supervisor is running."
      : "No supervisor is running, so restart and exit are not available.",
    ...(start ? [`Running: ${start.subject}, since ${when(start)}.${probation}`] : []),
    `Landed: ${tip}${start && start.subject !== tip ? ", which is not what runs" : ""}.`,
    `Restarts in the last hour: ${recentRestarts(ledger)} of ${settings.maxRestartsPerHour}.`,
    ...(supervised ? pendingRequests(ledger) : []).map(
      (it) => `Pending ${it.subject}: ${oneLine(it.reason)}`,
    ),
    ...listed(
      requests.toReversed().map((it) => {
        const state =
          it.state === "approved"
            ? `is approved by ${oneLine(it.answeredBy)}, and "resume" carries it out`
            : `waits for a person until ${it.expiresAt}`;
        return `Request ${it.id} to ${wishOf(it)} ${state}: ${oneLine(it.reason, 100)}`;
      }),
    ),
    ...listed(
      proposals.map(({ branch, subject }) => `Proposal on the branch ${branch}: ${oneLine(subject, 100)}`),
    ),
    ...(rollback ? describeRollback(rollback, rollback.subject === tip && start?.subject !== tip) : []),
  ].join("\n");
}

function listed(lines: readonly string[]): string[] {
  const rest = lines.length - MAX_LISTED;
  return [...lines.slice(0, MAX_LISTED), ...(rest > 0 ? [`And ${rest} older.`] : [])];
}

/** Each line of the output is marked as a quotation, so that none can pose as a line of the status. */
function describeRollback(rollback: Entry<RollbackData>, isTip: boolean): string[] {
  const { output } = rollback.data;
  const advice =
    'The protected branch still holds the fault. Undo it with self_modify\'s "revert", or submit a fix.';
  return [
    `Last rollback, at ${when(rollback)}: ${oneLine(rollback.reason)}`,
    ...(isTip ? [advice] : []),
    ...(output
      ? ["The end of its output:", ...output.split("\n").map((line) => `> ${printable(line)}`)]
      : []),
  ];
}
