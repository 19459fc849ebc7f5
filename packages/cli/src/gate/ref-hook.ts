import { addAbortSignal } from "node:stream";
import { text as readAll } from "node:stream/consumers";
import { GateError, printable } from "#core";
import { worstVerdict, type RefDecision, type RefUpdate } from "#fitness-gate";
import { EXIT, type Outcome } from "../command.js";
import { renderReport } from "../report/terminal.js";

/** git writes one line a ref. For pre-push it starts with the local name, which may hold spaces. */
const LINES = {
  "pre-push": /^.+ (?<to>[0-9a-f]{40,64}) (?<ref>[^ ]+) (?<from>[0-9a-f]{40,64})$/,
  "pre-receive": /^(?<from>[0-9a-f]{40,64}) (?<to>[0-9a-f]{40,64}) (?<ref>[^ ]+)$/,
};

/** The refs that git gives a hook on standard input. */
export async function readUpdates(hook: keyof typeof LINES, signal: AbortSignal): Promise<RefUpdate[]> {
  const remedy = `Let git run this as its ${hook} hook. To judge by hand, run \`fitness-gate check\`.`;
  if (process.stdin.isTTY) throw new GateError("Standard input is a terminal.", remedy);
  const present = (id: string): string | undefined => (/^0+$/.test(id) ? undefined : id);
  return (await readAll(addAbortSignal(signal, process.stdin)))
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "")
    .map((line) => {
      const { from, to, ref } = LINES[hook].exec(line)?.groups ?? {};
      if (!from || !to || !ref)
        throw new GateError(`This is not a line of git's ${hook} input: ${line}`, remedy);
      return { ref, from: present(from), to: present(to) };
    });
}

/** One report for the whole push. `shown` are the refs that the text speaks of. */
export function pushOutcome(
  decisions: readonly RefDecision[],
  shown: readonly RefDecision[],
  otherwise: string,
): Outcome {
  const reports = decisions.flatMap(({ report }) => report ?? []);
  const refused = decisions.flatMap(({ allowed, report }) => (allowed ? [] : report!.verdict));
  return {
    status: EXIT[worstVerdict(refused)],
    json: {
      version: 1,
      verdict: worstVerdict(reports.map(({ verdict }) => verdict)),
      checks: reports.flatMap(({ checks }) => checks),
      findings: reports.flatMap(({ findings }) => findings),
      refs: decisions,
    },
    text: () => shown.map(describe).join("\n") || `fitness-gate: ${otherwise}`,
  };
}

function describe({ ref, allowed, report, notice }: RefDecision): string {
  const closing =
    `${printable(ref)}: ${allowed ? "allowed" : "refused"}. ${printable(notice ?? "")}`.trimEnd();
  return report ? `${renderReport(report)}\n${closing}\n` : closing;
}
