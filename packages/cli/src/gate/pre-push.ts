import { text as readAll } from "node:stream/consumers";
import { addAbortSignal } from "node:stream";
import { GateError, openRepository, printable } from "#core";
import { judgePush, worstVerdict, type RefDecision, type RefUpdate } from "#fitness-gate";
import { EXIT, type Call, type Outcome } from "../command.js";
import { offerLessons } from "../evolution/offer.js";
import { renderReport } from "../report/terminal.js";
import { POLICY_SECTIONS } from "./sections.js";

interface Args {
  remote?: string;
  branch?: string;
}

export async function prePush({ args, cwd, signal, progress }: Call<Args>): Promise<Outcome> {
  if (process.stdin.isTTY) throw badInput("Standard input is a terminal.");
  const updates = parseUpdates(await readAll(addAbortSignal(signal, process.stdin)));
  const repository = await openRepository(cwd, { signal });
  const decisions = await judgePush(
    repository,
    { remote: args.remote ?? "origin", branch: args.branch?.replace(/^refs\/heads\//, ""), updates },
    { sections: POLICY_SECTIONS, onProgress: ({ check, message }) => progress(`${check}: ${message}`) },
  );
  for (const decision of decisions) decision.report &&= await offerLessons(decision.report, cwd, signal);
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
    text: () =>
      decisions.map(describe).join("\n") || "fitness-gate: the push is empty, so there is nothing to judge.",
  };
}

/** git writes one line a ref: local name, local id, remote name, remote id. The local name may hold spaces. */
function parseUpdates(input: string): RefUpdate[] {
  const present = (id: string): string | undefined => (/^0+$/.test(id) ? undefined : id);
  return input
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "")
    .map((line) => {
      const [, to, ref, from] = /^.+ ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$/.exec(line) ?? [];
      if (!to || !ref || !from) throw badInput(`This is not a line of git's pre-push input: ${line}`);
      return { ref, from: present(from), to: present(to) };
    });
}

function badInput(cause: string): GateError {
  return new GateError(
    cause,
    "Let git run this as its pre-push hook. To judge by hand, run `fitness-gate check`.",
  );
}

function describe({ ref, allowed, report, notice }: RefDecision): string {
  const closing =
    `${printable(ref)}: ${allowed ? "allowed" : "refused"}. ${printable(notice ?? "")}`.trimEnd();
  return report ? `${renderReport(report)}\n${closing}\n` : closing;
}
