// Doubt lowers a finding to a note, unless the patch that is judged has brought the doubt itself.
import type { Finding } from "#core";
import type { Analysis } from "../analysis/analyse.js";
import type { History } from "../analysis/history.js";
import type { Doubt, DoubtedCode } from "../doubts/doubt.js";
import { explainOrphans } from "../explain/findings.js";
import { Tier, type Node } from "../program/module.js";

export interface Patch {
  history: History;
  /** Whether the patch brings a doubt, or brings this file under it. */
  isCreated: (doubt: DoubtedCode, file?: string) => boolean;
}

/** Each of these is about a single file, and its findings say all there is to say. */
const NARROW: readonly Doubt["kind"][] = ["tooling", "standalone-program", "registration"];

/** The findings on these orphans, and the doubts that a reader should know of, widest first. */
export async function judgeUnderDoubt(
  analysis: Analysis,
  orphans: readonly Node[],
  patch?: Patch,
): Promise<{ findings: Finding[]; doubts: Doubt[] }> {
  const { packages } = analysis.program.project;
  const installers = new Map(
    analysis.doubts.filter(({ doubt }) => doubt.kind === "installer").map((it) => [it.doubt.scope, it]),
  );
  const used = new Set<DoubtedCode>();
  const findings = (await explainOrphans(analysis, orphans, patch?.history)).flatMap((finding, index) => {
    const { tier, module } = orphans[index]!;
    if (tier === Tier.api) {
      const installer = installers.get(packages.around(module.path).folder);
      return !installer || (finding.severity !== "note" && patch?.isCreated(installer, module.path))
        ? finding
        : [];
    }
    const doubted = analysis.doubts[tier - Tier.doubted];
    if (!doubted) return finding;
    used.add(doubted);
    return lowered(
      finding,
      doubted.doubt,
      finding.severity !== "note" && patch?.isCreated(doubted, module.path) === true,
    );
  });
  const isNarrow = ({ doubt }: DoubtedCode): boolean => NARROW.includes(doubt.kind);
  const wide = analysis.doubts.filter(
    (it) => !isNarrow(it) && (!patch || used.has(it) || patch.isCreated(it)),
  );
  const holesFirst = wide.toSorted(
    (a, b) => Number(b.doubt.kind === "missing-import") - Number(a.doubt.kind === "missing-import"),
  );
  return { findings, doubts: holesFirst.map(({ doubt }) => doubt) };
}

function lowered(finding: Finding, { kind, scope, cause, message, fix }: Doubt, isCreated: boolean): Finding {
  return {
    ...finding,
    severity: isCreated ? "review" : "note",
    message: `${finding.message} It may still be used. ${message}${isCreated ? " That doubt comes with this patch." : ""}`,
    fix: isCreated ? "Wire it from code that production runs, or have a person approve it." : fix,
    evidence: { ...finding.evidence, doubt: { kind, scope, cause } },
  };
}
