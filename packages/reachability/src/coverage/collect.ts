import { unique } from "#core";
import type { Copy } from "#runner";
import { collectProbes } from "../probes/collect.js";
import { readProbedProcesses } from "../probes/logs.js";
import type { Scenario } from "../scenario/schema.js";
import type { Sources } from "../sources.js";
import { whyNotCounted, type OwnScript } from "./counting.js";
import { emptyCoverage, type Coverage, type CoverageContext } from "./coverage.js";
import { readProcesses, type LoadedScript } from "./dumps.js";
import { traceScript, type TracedScript } from "./script.js";
import { BuiltTree } from "./tree.js";

export type { Coverage, CoverageContext };

const CAUSES_OF_MISSING_COVERAGE = "which SIGKILL, `env -i` and a blocked event loop all prevent";

/** Under ts-node, a wrong type stops the program even in a function that never runs. */
const TYPE_CHECKER = /\/node_modules\/typescript\//;

export async function collectCoverage(
  dumps: string,
  copy: Copy,
  scenario: Scenario,
  context: CoverageContext,
): Promise<Coverage> {
  const { checkout, sources, production } = context;
  const tree = new BuiltTree(checkout, copy);
  const others = readProbedProcesses(dumps);
  const processes = context.probes ? [] : readProcesses(dumps);
  const mains = [...processes, ...others].flatMap(({ main }) => (main ? tree.originOf(main) : []));
  const counting = { production, scenario, tree, mains };
  if (context.probes) return collectProbes(others, context.probes, sources, counting);
  const coverage = { ...emptyCoverage(), probedRuntime: others[0]?.runtime };
  let isAllKnown = true;
  for (const process of processes) {
    const main = process.main === undefined ? undefined : tree.originOf(process.main);
    const isOwn = main?.kind === "tracked" ? production.has(main.file) : main?.kind === "built";
    if (isOwn && !process.hasDump)
      coverage.missing ??= `ran ${main?.file} in a process that wrote no coverage, ${CAUSES_OF_MISSING_COVERAGE}`;
    // npm, tsx's outer process and other tools load nothing of the project.
    const isTool = !isOwn && process.urls.every((url) => tree.originOf(url).kind === "installed");
    isAllKnown &&= process.hasDump;
    if (isTool || !process.hasDump) continue;

    const { scripts: loaded, buffers } = process.read();
    const scripts = await ownScripts(loaded, tree, sources);
    const reason = await whyNotCounted(main, scripts, counting);
    if (reason !== undefined) {
      coverage.ignored.push(reason);
      continue;
    }
    isAllKnown &&= !loaded.some(({ url }) => TYPE_CHECKER.test(url));
    coverage.crashed ||= process.crashed === true;
    coverage.dumps.push(...buffers);
    await addScripts(coverage, scripts, main?.file, sources);
  }
  coverage.isEmpty = coverage.dumps.length === 0 && coverage.ignored.length === 0;
  if (coverage.isEmpty && others.length === 0)
    coverage.missing ??= `wrote no coverage of the project's code, ${CAUSES_OF_MISSING_COVERAGE}`;
  if (!isAllKnown || others.length > 0 || coverage.ignored.length > 0) coverage.scripts.clear();
  return coverage;
}

async function ownScripts(
  loaded: readonly LoadedScript[],
  tree: BuiltTree,
  sources: Sources,
): Promise<OwnScript<TracedScript>[]> {
  const located = loaded
    .map((script) => ({ script, origin: tree.originOf(script.url) }))
    .sort((a, b) => Number(a.script.scriptId) - Number(b.script.scriptId));
  const texts = await sources.textsOf(
    located.flatMap(({ origin }) => (origin.kind === "tracked" ? [origin.file] : [])),
  );
  return located.flatMap(({ script, origin }) => {
    if (origin.kind === "installed") return [];
    const traced =
      origin.kind === "scratch" ? undefined : traceScript(script, origin.file, tree, texts.get(origin.file));
    return { origin, text: script.text, traced };
  });
}

async function addScripts(
  coverage: Coverage,
  scripts: readonly OwnScript<TracedScript>[],
  main: string | undefined,
  sources: Sources,
): Promise<void> {
  const traced = scripts.flatMap((script) => script.traced ?? []);
  // Read in one batch, so that they cost one git process.
  await sources.textsOf(traced.flatMap((script) => script.sources));
  for (const script of traced) {
    const ran = await script.ran(sources);
    if (ran.size === 0 || ran.size < script.sources.length) {
      coverage.unmapped.set(script.file, coverage.unmapped.get(script.file) || script.file === main);
    }
    if (ran.size === script.sources.length) coverage.scripts.set(script.file, script.sources);
    for (const [file, starts] of ran) {
      for (const key of ["ran", "entered"] as const)
        coverage[key].set(file, unique([...(coverage[key].get(file) ?? []), ...starts[key]]));
    }
  }
}
