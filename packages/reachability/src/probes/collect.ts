import { join } from "node:path";
import { decodeText, GateError, isSourcePath, unique } from "#core";
import { whyNotCounted, type CountingContext, type OwnScript } from "../coverage/counting.js";
import { emptyCoverage, type Coverage } from "../coverage/coverage.js";
import { DamagedCoverage } from "../coverage/dumps.js";
import { pathOf, type BuiltTree } from "../coverage/tree.js";
import { readInside } from "../scenario/files.js";
import type { Sources } from "../sources.js";
import { PROBE_ID, type Probe, type Probes } from "./instrument.js";
import type { ProbedProcess } from "./logs.js";

/** What the probes of one run prove. A process counts, or does not, by the same rules as under Node. */
export async function collectProbes(
  processes: readonly ProbedProcess[],
  probes: Probes,
  sources: Sources,
  counting: CountingContext,
): Promise<Coverage> {
  const { tree } = counting;
  const coverage = { ...emptyCoverage(), probedRuntime: processes[0]?.runtime };
  for (const process of processes) {
    const fired = process.fired.map((id) => probes.get(id) ?? damaged(process));
    const scripts = ownScripts(process, fired, probes, tree);
    if (scripts.length === 0) continue;
    coverage.isEmpty = false;
    const main = process.main === undefined ? undefined : tree.originOf(process.main);
    const reason = await whyNotCounted(main, scripts, counting);
    if (reason !== undefined) {
      coverage.ignored.push(reason);
      continue;
    }
    await assertProbed(process, scripts, sources);
    coverage.crashed ||= process.crashed;
    for (const { file, start } of fired) {
      const starts = coverage.ran.get(file) ?? [];
      coverage.ran.set(file, starts);
      if (start !== undefined && !starts.includes(start)) starts.push(start);
    }
  }
  return { ...coverage, entered: coverage.ran };
}

function damaged({ log }: ProbedProcess): never {
  throw new DamagedCoverage(log);
}

/** The scripts that the runtime named, then the source files whose probes fired in none of those. */
function ownScripts(
  process: ProbedProcess,
  fired: readonly Probe[],
  probes: Probes,
  tree: BuiltTree,
): OwnScript[] {
  const scripts = new Map<string, OwnScript>();
  const add = (address: string): void => {
    const origin = tree.originOf(address);
    if (origin.kind === "installed" || scripts.has(origin.file)) return;
    if (origin.kind === "scratch") {
      const bytes = readInside(tree.checkout.directory, pathOf(address) ?? "");
      scripts.set(origin.file, { origin, text: bytes && decodeText(bytes), traced: undefined });
      return;
    }
    // A bundle or an executable holds the ids of its sources, so it needs no source map.
    const bytes = tree.readBuilt(origin.file);
    const ids = bytes?.toString("latin1").match(PROBE_ID) ?? [];
    const traced = { sources: unique(ids.flatMap((id) => probes.get(id)?.file ?? [])) };
    const isText = origin.kind === "tracked" || isSourcePath(origin.file);
    scripts.set(origin.file, { origin, text: isText ? bytes?.toString() : undefined, traced });
  };
  for (const address of [process.main ?? [], process.scripts].flat()) add(address);
  const named = new Set([...scripts.values()].flatMap(({ traced }) => traced?.sources ?? []));
  for (const { file } of fired) if (!named.has(file)) add(join(tree.copy.root, file));
  return [...scripts.values()];
}

/** Output that the build did not make from the probed source would make that source seem not to have run. */
async function assertProbed(
  { runtime, fired }: ProbedProcess,
  scripts: readonly OwnScript[],
  sources: Sources,
): Promise<void> {
  for (const { origin, text, traced } of scripts) {
    if (traced?.sources.length !== 0) continue;
    const isCommittedOutput =
      origin.kind === "tracked" &&
      isSourcePath(origin.file) &&
      !(await sources.isOwnCode(origin.file, text ?? ""));
    if (isCommittedOutput || fired.length === 0) {
      throw new GateError(
        `A scenario ran ${origin.file} under ${runtime}, and the build did not make that file from the checkout's source, so what ran is not known.`,
        "Have the policy's `build` make it afresh, or point the command at the source.",
      );
    }
  }
}
