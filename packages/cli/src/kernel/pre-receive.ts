import { addAbortSignal } from "node:stream";
import { text as readAll } from "node:stream/consumers";
import { GateError, openRepository, printable, readSetting } from "#core";
import { judgeReceive, worstVerdict, type RefDecision, type RefUpdate } from "#fitness-gate";
import { EXIT, type Call, type Outcome } from "../command.js";
import { POLICY_SECTIONS } from "../gate/sections.js";
import { renderReport } from "../report/terminal.js";

interface Args {
  branch?: string;
  trustedCommit?: string;
}

export async function preReceive({ args, cwd, signal }: Call<Args>): Promise<Outcome> {
  if (process.stdin.isTTY) throw badInput("Standard input is a terminal.");
  const updates = parseUpdates(await readAll(addAbortSignal(signal, process.stdin)));
  const repository = await openRepository(cwd, { signal, quarantine: true });
  // The server's settings belong to its administrator; no push can change them.
  const decisions = await judgeReceive(repository, updates, {
    branch: args.branch ?? (await readSetting(repository, "fitness-gate.branch")),
    trustedCommit: args.trustedCommit ?? (await readSetting(repository, "fitness-gate.trustedCommit")),
    sections: POLICY_SECTIONS,
  });
  const reports = decisions.flatMap(({ report }) => report ?? []);
  const verdict = worstVerdict(reports.map((report) => report.verdict));
  return {
    status: EXIT[verdict],
    json: {
      version: 1,
      verdict,
      checks: reports.flatMap(({ checks }) => checks),
      findings: reports.flatMap(({ findings }) => findings),
      refs: decisions,
    },
    text: () =>
      decisions.flatMap(describe).join("\n") || "fitness-gate: no protected branch moves: nothing to judge.",
  };
}

/** git writes one line a ref: old id, new id, name. */
function parseUpdates(input: string): RefUpdate[] {
  const present = (id: string): string | undefined => (/^0+$/.test(id) ? undefined : id);
  return input
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "")
    .map((line) => {
      const [, from, to, ref] = /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) ([^ ]+)$/.exec(line) ?? [];
      if (!from || !to || !ref) throw badInput(`This is not a line of git's pre-receive input: ${line}`);
      return { ref, from: present(from), to: present(to) };
    });
}

function badInput(cause: string): GateError {
  return new GateError(
    cause,
    "Let git run this as its pre-receive hook. To judge by hand, run `fitness-gate check`.",
  );
}

function describe({ ref, allowed, report }: RefDecision): string[] {
  return report ? [`${renderReport(report)}\n${printable(ref)}: ${allowed ? "allowed" : "refused"}.\n`] : [];
}
