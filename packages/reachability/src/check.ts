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
import { failedScenarios, hasRun, observe, type Observed } from "./evidence.js";
import { measureBoth, type Trees } from "./both.js";
import { CallerFinder } from "./judge/callers.js";
import { compareFunctions } from "./judge/compare.js";
import { deletionFindings, lapseFinding, mustRunFindings, parseTarget } from "./judge/functions.js";
import { pairFunctions } from "./judge/pairs.js";
import { canAffectScenarios } from "./judge/relevance.js";
import { buildFinding, editFindings, resultFindings } from "./judge/scenarios.js";
import type { Measurement } from "./measure.js";
import { loadScenarios, scenarioPath } from "./scenario/load.js";
import { Session, type SessionOptions } from "./session.js";

export interface PatchOptions extends SessionOptions, Trees {
  /** Each as `FILE#SYMBOL`. */
  mustRun: readonly string[];
}

export interface PatchResult {
  findings: Finding[];
  status?: "skipped";
  summary: string;
  details?: Record<string, unknown>;
  /** Each source file that a passing scenario loaded, with the symbols that ran. */
  ran?: Map<string, Set<string>>;
}

/** Findings beyond these get no hint about their nearest caller. */
const MOST_HINTS = 50;

/** Runs the scenarios on the judged tree, and compares what ran with base. */
export async function judgeReachability(patch: Patch, options: PatchOptions): Promise<PatchResult> {
  const session = await Session.open(patch.repository, options);
  const [before, after] = await Promise.all([
    session.sourcesOf(patch.before),
    session.sourcesOf(patch.after),
  ]);
  const changes = changedFiles(before.snapshot, after.snapshot);
  const edits = editFindings(changes);
  const scenarios = await loadScenarios(after.snapshot);
  if (!(await canAffectScenarios(patch, after.snapshot, changes))) {
    return { findings: [], status: "skipped", summary: "no changed file can affect a scenario" };
  }
  const { checkout, now, base } = await measureBoth(session, patch, scenarios, options);
  const { confinement, dependencies, failure } = checkout;
  const details = { confinement: confinement.kind, dependencies };
  if (!now)
    return { findings: [buildFinding(failure!), ...edits], summary: `the ${failure!.stage} failed`, details };

  const changed = new Set(changes.map(({ path }) => path));
  const failedBefore = [...failedScenarios(base.measurement)].filter(
    (name) => !changed.has(scenarioPath(name)),
  );
  const results = resultFindings(now.scenarios, new Set(failedBefore));
  if (!results.some(blocks)) refuseBlindRun(now);

  const targets = options.mustRun.map(parseTarget);
  const files = [
    ...new Set([
      ...changed,
      ...now.files.keys(),
      ...(base.measurement?.files.keys() ?? []),
      ...targets.map(({ file }) => file),
    ]),
  ];
  const functions = await observe(after, files, now);
  const earlier = await observe(before, files, base.measurement);
  const found = await functionFindings(session, patch, {
    before: earlier,
    after: functions,
    now,
    changes,
    failedBefore,
  });
  await session.save();
  return {
    findings: [...results, ...mustRunFindings(targets, functions), ...found, ...edits, ...base.findings],
    summary: `${plural(scenarios.size, "scenario")} ran ${plural(functions.filter(hasRun).length, "function")}, ${describeConfinement(confinement)}`,
    details: {
      ...details,
      scenarios: now.scenarios.map(({ name, status, durationMs }) => ({ name, status, durationMs })),
    },
    ran: symbolsThatRan(now, functions),
  };
}

function refuseBlindRun({ scenarios, files }: Measurement): void {
  if (files.size > 0) return;
  const reasons = scenarios.flatMap(({ name, problem, ignored }) =>
    problem ? [`"${name}" ${problem}`] : ignored.map((it) => `"${name}" started ${it}`),
  );
  const output = scenarios.find((it) => it.output)?.output;
  throw new GateError(
    `No scenario gave coverage of production code: ${listSome(reasons, 2) || "none of it was loaded"}.${output ? `\n${output}` : ""}`,
    "Point the policy's `commands` at the program's real entry point, run by Node. Install and compile in `install` and `build`, not in the command.",
  );
}

interface Facts {
  before: Observed[];
  after: Observed[];
  now: Measurement;
  changes: readonly FileChange[];
  failedBefore: readonly string[];
}

async function functionFindings(
  session: Session,
  patch: Patch,
  { before, after, now, changes, failedBefore }: Facts,
): Promise<Finding[]> {
  const mayHaveMoved = changes.some((it) => !it.before) && changes.some((it) => !it.after);
  const renames = mayHaveMoved
    ? await findRenames(patch.repository, patch.before, patch.after)
    : new Map<string, string>();
  const sources = await session.sourcesOf(patch.after);
  const earlier = { functions: before, sources: await session.sourcesOf(patch.before) };
  const { lapses, deleted } = compareFunctions({
    before,
    after,
    pairs: await pairFunctions(earlier, { functions: after, sources }, renames, session.production.has),
    isProduction: session.production.has,
    loaded: new Set(now.files.keys()),
    failing: new Set([...failedScenarios(now)].filter((name) => !failedBefore.includes(name))),
  });
  const callers = new CallerFinder(sources, session.productionFiles(sources), now);
  const ignored = now.scenarios.flatMap(({ name, ignored }) => ignored.map((it) => `in "${name}", ${it}`));
  const findings: Finding[] = [];
  let hints = MOST_HINTS;
  for (const lapse of lapses) {
    const wantsHint = (lapse.rule === "never-ran" || lapse.rule === "no-longer-runs") && hints-- > 0;
    const finding = lapseFinding(lapse, wantsHint ? await callers.nearestTo(lapse.now) : undefined, ignored);
    // The first push of a project brings all of its past, and old debt never blocks.
    findings.push(patch.base === undefined ? { ...finding, severity: "note" } : finding);
  }
  return [...findings, ...deletionFindings(deleted)];
}

function symbolsThatRan(now: Measurement, functions: readonly Observed[]): Map<string, Set<string>> {
  const failed = failedScenarios(now);
  const loaded = [...now.files].filter(([, { loadedBy }]) => loadedBy.some((name) => !failed.has(name)));
  const ran = new Map(loaded.map(([file]) => [file, new Set<string>()]));
  for (const fn of functions) if (fn.naming === "bound" && hasRun(fn)) ran.get(fn.file)?.add(fn.symbol);
  return ran;
}
