import type { Tree } from "#project";
import { analyse, type Roots } from "../analysis/analyse.js";
import { orphansIn, Status, statusOf } from "../analysis/orphans.js";
import { summarise, analysisKey } from "../analysis/summary.js";
import { judgeUnderDoubt } from "./doubted.js";
import {
  missingEntryFinding,
  unjudgedPackageFinding,
  unparsedFindings,
  type OrphanResult,
} from "./result.js";

/** Every orphan of a tree. */
export async function judgeTree(tree: Tree, roots: Roots): Promise<OrphanResult> {
  const key = `result:${analysisKey(tree, roots)}`;
  // As text, so that no caller can change what the next one gets.
  const known = tree.store.get<string>(key);
  if (known !== undefined) return JSON.parse(known) as OrphanResult;
  const analysis = await analyse(tree, roots);
  const { entries, judged, unjudgedPackages } = analysis;
  summarise(tree, roots, analysis);
  const { findings: orphans, doubts } = await judgeUnderDoubt(
    analysis,
    judged.flatMap((module) => orphansIn(module)),
  );
  const findings = [
    ...orphans,
    ...unparsedFindings(judged, "note"),
    ...unjudgedPackages.map((it) => unjudgedPackageFinding(it, "note")),
    ...analysis.missing.map(missingEntryFinding),
  ];
  const unreached = judged.filter(({ tier }) => statusOf(tier) === Status.dead).map(({ path }) => path);
  const result = {
    findings,
    entries,
    doubts,
    files: judged.map(({ path }) => path),
    unreached,
    standing: [],
  };
  return JSON.parse(tree.store.set(key, JSON.stringify(result))) as OrphanResult;
}
