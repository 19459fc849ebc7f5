import { changedFiles, findRenames, isSourcePath, type Finding } from "#core";
import { isUnder, type PatchTrees } from "#project";
import { analyse, type Analysis, type Roots } from "../analysis/analyse.js";
import { traceHistory, type History } from "../analysis/history.js";
import { declarationsIn, orphansIn, Status, statusOf } from "../analysis/orphans.js";
import { keepsEveryReference } from "../analysis/shortcut.js";
import {
  cachedSummary,
  summarise,
  analysisKey,
  storeSummary,
  baselineSummary,
  bearsOnWalk,
  type Summary,
} from "../analysis/summary.js";
import { locationOf } from "../explain/location.js";
import { Tier, type Module, type Node } from "../program/module.js";
import { createFinding } from "../rules.js";
import { judgeUnderDoubt } from "./doubted.js";
import { addedComponents, addedEntries } from "./entries.js";
import { exemptFindings } from "./exempt.js";
import {
  missingEntryFinding,
  unjudgedPackageFinding,
  unparsedFindings,
  type OrphanResult,
} from "./result.js";

export interface ChangeRoots extends Roots {
  /** The entry points before the patch, where they differ. */
  baseEntries?: readonly string[] | undefined;
}

/** What a patch caused: the orphans that it adds, and the code whose last caller it removes. */
export async function judgeChange(
  { patch, before, after: tree }: PatchTrees,
  roots: ChangeRoots,
): Promise<OrphanResult> {
  const baseRoots = { ...roots, entries: roots.baseEntries ?? roots.entries };
  const hasSameRoots = analysisKey(before, roots) === analysisKey(before, baseRoots);
  const allChanges = changedFiles(before.snapshot, tree.snapshot);
  // A patch that changes no source and no manifest can orphan nothing, even where no entry point is known.
  const isUnchanged =
    hasSameRoots &&
    !allChanges.some((it) => [it.before, it.after].some((entry) => entry && bearsOnWalk(it.path, entry)));
  const known = hasSameRoots && !roots.waivers?.length ? cachedSummary(before, baseRoots) : undefined;
  // An empty summary may stand for a tree that could not be judged.
  if (known?.files.length && (await keepsEveryReference(before, tree, known))) {
    const unchanged = { before: known, after: known, exempt: new Map(), renames: new Map() };
    const notes = await exemptFindings({ tree, baseTree: before, changes: allChanges, ...unchanged });
    return resultOf(storeSummary(tree, roots, known), known, notes, []);
  }
  const analysis = await analyse(tree, roots, isUnchanged);
  const summary = summarise(tree, roots, analysis);
  const baseline = await baselineSummary(before, baseRoots);
  const changes = allChanges.filter(({ path }) => isSourcePath(path));
  const mayMove = changes.some((it) => !it.before) && changes.some((it) => !it.after);
  const renames = mayMove
    ? await findRenames(patch.repository, patch.before, patch.after)
    : new Map<string, string>();
  const history = await traceHistory(analysis, before, baseline, renames);
  const isOld = (node: Node): boolean => {
    const [past, status] = [history(node), statusOf(node.tier)];
    // What stood in a file that was not judged then is old debt too.
    return status !== Status.live && past !== undefined && (past.status ?? status) === status;
  };
  const caused = analysis.judged.flatMap((module) => orphansIn(module, isOld));
  const changed = new Set(changes.map(({ path }) => path));
  const touched = analysis.judged.filter(({ path }) => changed.has(path));
  const { project } = analysis.program;
  const oldDoubts = new Set(baseline.doubts);
  // A doubt about a package spreads to the files of one that the patch dissolves into it.
  const dissolved = baseline.packages.filter((it) => !summary.packages.includes(it));
  const { findings: orphans, doubts } = await judgeUnderDoubt(analysis, caused, {
    history,
    isCreated: ({ key }, file = "") => !oldDoubts.has(key) || dissolved.some((it) => isUnder(it, file)),
  });
  const isNewlyUnjudged = (manifest: string): boolean =>
    baseline.files.length > 0 && !baseline.unjudgedPackages.includes(renames.get(manifest) ?? manifest);
  const findings = [
    ...orphans,
    ...(roots.entries ? [] : addedEntries(summary, baseline, renames)),
    ...addedComponents(summary, baseline, renames, project.packages),
    ...(caused.length > 0 ? analysis.missing.map(missingEntryFinding) : []),
    ...unparsedFindings(touched, "review"),
    ...grownOrphans(touched, history, new Set(caused)),
    ...analysis.unjudgedPackages
      .filter(
        (it) => isNewlyUnjudged(it) || changes.some(({ path }) => project.packages.around(path).path === it),
      )
      .map((it) => unjudgedPackageFinding(it, isNewlyUnjudged(it) ? "review" : "note")),
    ...(await exemptFindings({
      tree,
      baseTree: before,
      changes: allChanges,
      before: baseline,
      after: summary,
      exempt: analysis.exempt,
      renames,
    })),
  ];
  const { findings: standing } = await judgeUnderDoubt(analysis, waivedOrphans(analysis, new Set(caused)));
  return { ...resultOf(summary, baseline, findings, standing), doubts };
}

function resultOf(
  { entries, files }: Summary,
  base: Summary,
  findings: Finding[],
  standing: Finding[],
): OrphanResult {
  return {
    findings,
    doubts: [],
    entries: structuredClone(entries),
    files: files.map(([path]) => path),
    // A file's first unit is its top level.
    unreached: files.filter(([, statuses]) => Number(statuses[0]) === Status.dead).map(([path]) => path),
    baseFiles: base.files.map(([path]) => path),
    standing,
  };
}

/** Old orphans that a waiver names or reaches. */
function waivedOrphans({ judged, waivers }: Analysis, caused: ReadonlySet<Node>): Node[] {
  if (waivers.length === 0) return [];
  const named = new Set(waivers.map(({ file }) => file));
  const isCovered = (node: Node): boolean =>
    (node.tier >= Tier.waived && node.tier < Tier.doubted) || named.has(node.module.path);
  const all = judged.flatMap((module) => orphansIn(module).filter(isCovered));
  return all.filter((node) => !caused.has(node) && statusOf(node.tier) === Status.dead);
}

function grownOrphans(modules: readonly Module[], history: History, caused: ReadonlySet<Node>): Finding[] {
  return modules
    .flatMap((module) => orphansIn(module))
    .flatMap((node) =>
      node.index === 0 ? declarationsIn(node.module).filter(({ unit }) => unit.parent === 0) : [node],
    )
    .filter((node) => !caused.has(node) && statusOf(node.tier) === Status.dead)
    .filter((node) => history(node)?.status === Status.dead && node.unit.size > history(node)!.size)
    .map((node) =>
      createFinding("orphan-grown", {
        ...locationOf(node),
        message: `${node.unit.symbol} grew, but no entry point reached it before the patch and none does now.`,
        fix: "Wire it, if the change is meant to take effect.",
      }),
    );
}
