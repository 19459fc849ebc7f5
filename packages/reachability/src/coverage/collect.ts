import type { Checkout, Copy } from "#runner";
import type { Scenario } from "../scenario/schema.js";
import { commandLines, type Production, type ScenarioSettings } from "../settings.js";
import type { Sources } from "../sources.js";
import { whyNotCounted, type OwnScript } from "./counting.js";
import { readProcesses, type LoadedScript } from "./dumps.js";
import { traceScript } from "./script.js";
import { BuiltTree } from "./tree.js";

export interface CoverageContext {
  checkout: Checkout;
  settings: ScenarioSettings;
  sources: Sources;
  production: Production;
}

/** What one run of a scenario proves. */
export interface Coverage {
  /** Each source file that was loaded, with the `start` of its functions that ran. */
  ran: Map<string, Set<number>>;
  /** Scripts of the project that could not be tied to their source, and whether one was a main script. */
  unmapped: Map<string, boolean>;
  /** The processes that did not count, each with the reason. */
  ignored: string[];
  /** What V8 wrote for those that did. */
  dumps: Buffer[];
  /** Set when coverage is missing, as the rest of a sentence about the scenario. */
  lost: string | undefined;
}

const LOST = "which SIGKILL, `env -i` and a blocked event loop all prevent";

export async function collectCoverage(
  dumps: string,
  copy: Copy,
  scenario: Scenario,
  context: CoverageContext,
): Promise<Coverage> {
  const { checkout, sources, production } = context;
  const tree = new BuiltTree(checkout, copy);
  const standards = { production, scenario, tree, lines: commandLines(context.settings.commands) };
  const coverage: Coverage = { ran: new Map(), unmapped: new Map(), ignored: [], dumps: [], lost: undefined };
  for (const process of readProcesses(dumps)) {
    const main = process.main === undefined ? undefined : tree.originOf(process.main);
    const isOwn = main?.kind === "tracked" ? production.has(main.file) : main?.kind === "built";
    if (isOwn && !process.hasDump)
      coverage.lost ??= `ran ${main?.file} in a process that wrote no coverage, ${LOST}`;
    // npm, tsx's outer process and other tools load nothing of the project.
    const isTool = !isOwn && process.urls.every((url) => tree.originOf(url).kind === "installed");
    if (isTool || !process.hasDump) continue;

    const { scripts: loaded, buffers } = process.read();
    const scripts = await ownScripts(loaded, tree, sources);
    const reason = await whyNotCounted(main, scripts, standards);
    if (reason !== undefined) {
      coverage.ignored.push(reason);
      continue;
    }
    coverage.dumps.push(...buffers);
    await addScripts(coverage, scripts, main?.file, sources);
  }
  if (coverage.dumps.length === 0 && coverage.ignored.length === 0)
    coverage.lost ??= `wrote no coverage of the project's code, ${LOST}`;
  return coverage;
}

async function ownScripts(
  loaded: readonly LoadedScript[],
  tree: BuiltTree,
  sources: Sources,
): Promise<OwnScript[]> {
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
  scripts: readonly OwnScript[],
  main: string | undefined,
  sources: Sources,
): Promise<void> {
  const traced = scripts.flatMap((script) => script.traced ?? []);
  // Asked for together, so that they cost one git process.
  await sources.textsOf(traced.flatMap((script) => script.sources));
  for (const script of traced) {
    const ran = await script.ran(sources);
    if (ran.size === 0 || ran.size < script.sources.length) {
      coverage.unmapped.set(script.file, coverage.unmapped.get(script.file) || script.file === main);
    }
    for (const [file, starts] of ran)
      coverage.ran.set(file, new Set([...(coverage.ran.get(file) ?? []), ...starts]));
  }
}
