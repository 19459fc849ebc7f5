import {
  blocks,
  changedFiles,
  findRenames,
  GateError,
  listSome,
  plural,
  type FileChange,
  type Finding,
  type Patch,
} from "#core";
import { describeConfinement } from "#runner";
import { failedScenarios, hasRun, measuredFunctions, type MeasuredFunction } from "./measured-functions.js";
import { measurePatch, type PatchSetups } from "./measure-patch.js";
import { compareFunctions } from "./judge/compare.js";
import { discountStagedRuns } from "./judge/discount.js";
import { filesNewToProduction, unrunTopLevels } from "./judge/modules.js";
import { deletionFindings, mustRunFindings, parseTarget } from "./judge/functions.js";
import { judgeUnrun } from "./judge/findings.js";
import { wiringFacts, type ComparedTrees } from "./judge/wiring-facts.js";
import { countedFunctions, percentageOf, shareOf } from "./share.js";
import type { ScenarioSettings } from "./settings.js";
import { pairFunctions } from "./judge/pairs.js";
import { canAffectScenarios } from "./judge/relevance.js";
import { buildFinding, editFindings, resultFindings } from "./judge/scenarios.js";
import type { Measurement } from "./measure.js";
import { definingFiles, loadScenarios } from "./scenario/load.js";
import { uncountedFindings } from "./uncounted.js";
import { withoutUnsteady, type Confirm } from "./unsteady.js";
import { Measurer, type MeasureOptions } from "./measurer.js";

export interface PatchOptions extends MeasureOptions, PatchSetups {
  /** Each as `FILE#SYMBOL`. */
  mustRun: readonly string[];
  references: ComparedTrees["references"];
}

export interface PatchResult {
  findings: Finding[];
  status?: "skipped";
  summary: string;
  details?: Record<string, unknown>;
  /** Each source file that a passing scenario loaded, with the symbols that ran. */
  ran?: Map<string, Set<string>>;
}

/** Runs the scenarios on the judged tree, and compares what ran with base. */
export async function judgeReachability(patch: Patch, options: PatchOptions): Promise<PatchResult> {
  const measurer = await Measurer.open(patch.repository, options);
  try {
    return await judgeWith(measurer, patch, options);
  } finally {
    await measurer.close();
  }
}

async function judgeWith(measurer: Measurer, patch: Patch, options: PatchOptions): Promise<PatchResult> {
  const [before, after] = await Promise.all([
    measurer.sourcesOf(patch.before),
    measurer.sourcesOf(patch.after),
  ]);
  const changes = changedFiles(before.snapshot, after.snapshot);
  const edits = editFindings(changes);
  const scenarios = await loadScenarios(after.snapshot);
  const production = await measurer.productionOf(patch.after, options.setup);
  if (!(await canAffectScenarios(patch, after.snapshot, changes, production.roleOf))) {
    if (options.baseSetup) await measurer.shareCache(patch.before, patch.after, options.baseSetup);
    return { findings: [], status: "skipped", summary: "no changed file can affect a scenario" };
  }
  const { checkout, trees, notes } = await measurePatch(measurer, patch, options);
  const [measured, base] = [trees.head?.measurement, trees.base?.measurement];
  const { confinement, dependencies, failure } = checkout;
  const details = { confinement: confinement.kind, dependencies };
  if (!measured)
    return { findings: [buildFinding(failure!), ...edits], summary: `the ${failure!.stage} failed`, details };

  const added = new Set(changes.filter((it) => !it.before).map(({ path }) => path));
  const head = discountStagedRuns(measured, { scenarios, added, production });
  const changed = new Set(changes.map(({ path }) => path));
  const failedBefore = [...failedScenarios(base)].filter(
    (name) =>
      scenarios.has(name) && !definingFiles(name, scenarios.get(name)!).some((path) => changed.has(path)),
  );
  const results = resultFindings(head.scenarios, new Set(failedBefore));
  if (!results.some(blocks)) assertProductionWasLoaded(measured);

  const targets = options.mustRun.map(parseTarget);
  const old = { sources: before, production: await measurer.productionOf(patch.before, options.baseSetup) };
  const now = { sources: after, production };
  const unloaded = filesNewToProduction(old, now).filter((file) => !head.files.has(file));
  const files = [
    ...new Set([
      ...changed,
      ...unloaded,
      ...head.files.keys(),
      ...(base?.files.keys() ?? []),
      ...targets.map(({ file }) => file),
    ]),
  ];
  const functions = await measuredFunctions(after, files, head);
  const found = await functionFindings(patch, {
    before: { ...old, functions: await measuredFunctions(before, files, base) },
    after: { ...now, functions: [...functions, ...(await unrunTopLevels(unloaded, [...changed], old, now))] },
    head,
    base,
    references: options.references,
    settings: options.setup.scenarios,
    changes,
    failedBefore,
    confirm: (unrun) => withoutUnsteady(unrun, trees),
  });
  const share = shareOf(await countedFunctions(after, production, head));
  await measurer.save();
  return {
    findings: [
      ...results,
      ...uncountedFindings(measured),
      ...mustRunFindings(targets, functions),
      ...found,
      ...edits,
      ...notes,
    ],
    summary: `${plural(scenarios.size, "scenario")} ran ${share.ran} of ${plural(share.total, "function")} (${percentageOf(share)}), ${describeConfinement(confinement)}${describeReuse(head)}`,
    details: {
      ...details,
      share,
      scenarios: head.scenarios.map(({ name, status, durationMs, reused, ignored }) => ({
        name,
        status,
        durationMs,
        ...(reused && { reused }),
        ...(ignored.length > 0 && { notCounted: ignored }),
      })),
    },
    ran: symbolsThatRan(head, functions),
  };
}

function describeReuse({ scenarios }: Measurement): string {
  const names = scenarios.flatMap(({ name, reused }) => (reused ? `"${name}"` : []));
  return names.length > 0 ? `; reused from base: ${listSome(names)}` : "";
}

function assertProductionWasLoaded({ scenarios, files }: Measurement): void {
  if (files.size > 0) return;
  const reasons = scenarios.flatMap(({ name, problem, ignored }) =>
    problem ? [`"${name}" ${problem}`] : ignored.map((it) => `"${name}" started ${it}`),
  );
  const output = scenarios.find((it) => it.output)?.output;
  throw new GateError(
    `No scenario gave coverage of production code: ${listSome(reasons, 2) || "none of it was loaded"}.${output ? `\n${output}` : ""}`,
    "Point the policy's `commands` at the program's real entry point, run by Node, Bun or Deno. Install and compile in `install` and `build`, not in the command.",
  );
}

interface MeasuredPatch extends Omit<ComparedTrees, "pairs" | "renames"> {
  settings: ScenarioSettings;
  changes: readonly FileChange[];
  failedBefore: readonly string[];
  confirm: Confirm;
}

async function functionFindings(patch: Patch, measured: MeasuredPatch): Promise<Finding[]> {
  const { before, after, head, changes, failedBefore, settings } = measured;
  const mayHaveMoved = changes.some((it) => !it.before) && changes.some((it) => !it.after);
  const renames = mayHaveMoved
    ? await findRenames(patch.repository, patch.before, patch.after)
    : new Map<string, string>();
  const pairs = await pairFunctions(before, after, renames);
  const { unrun, deleted } = compareFunctions({
    before: before.functions,
    after: after.functions,
    pairs,
    isProduction: after.production.has,
    loaded: new Set(head.files.keys()),
    failing: new Set([...failedScenarios(head)].filter((name) => !failedBefore.includes(name))),
  });
  const ignored = head.scenarios.flatMap(({ name, ignored }) => ignored.map((it) => `in "${name}", ${it}`));
  const { confirmed, notes } = await measured.confirm(unrun);
  const found = await judgeUnrun(confirmed, wiringFacts({ ...measured, pairs, renames }), settings, ignored);
  // Without a base, as in a project's first push, all existing code looks added. Old debt never blocks.
  const findings =
    patch.base === undefined ? found.map((it): Finding => ({ ...it, severity: "note" })) : found;
  return [...findings, ...notes, ...deletionFindings(deleted)];
}

function symbolsThatRan(head: Measurement, functions: readonly MeasuredFunction[]): Map<string, Set<string>> {
  const failed = failedScenarios(head);
  const loaded = [...head.files].filter(([, { loadedBy }]) => loadedBy.some((name) => !failed.has(name)));
  const ran = new Map(loaded.map(([file]) => [file, new Set<string>()]));
  for (const fn of functions) if (fn.naming === "bound" && hasRun(fn)) ran.get(fn.file)?.add(fn.symbol);
  return ran;
}
