import { plural, readSnapshot } from "#core";
import { roleOfPath } from "#source";
import { judgeOrphans, subjectOfPatch, type OrphanResult, type WaivedPlace } from "#orphan-detector";
import type { Policy } from "../policy/schema.js";
import type { StepContext, StepResult } from "../step.js";
import { parsePlace } from "../verdict/places.js";

export async function orphansStep(context: StepContext): Promise<StepResult> {
  const { findings, standing, entries, files } = await context.once(detect);
  if (entries.length === 0)
    return { status: "skipped", summary: "no JavaScript or TypeScript source", findings };
  const count = new Set(entries.map(({ file }) => file)).size;
  const summary = `${plural(files.length, "file")} from ${plural(count, `${context.policy.entries ? "" : "inferred "}entry point`)}`;
  return { findings, standing, summary, details: { entries } };
}

/** Tells production source, wherever it sits. `undefined` when the detector cannot judge, and paths must do. */
export async function productionFiles(
  context: StepContext,
): Promise<((path: string) => boolean) | undefined> {
  const files = new Set((await context.once(detect).catch(() => undefined))?.files);
  if (files.size === 0) return undefined;
  const judged = await readSnapshot(context.patch.repository, context.patch.after);
  return (path) => (judged.files.has(path) ? files.has(path) : roleOfPath(path) === "production");
}

async function detect({ patch, policy, basePolicy, cache }: StepContext): Promise<OrphanResult> {
  const roots = { entries: policy.entries, baseEntries: basePolicy?.entries, waivers: waivedPlaces(policy) };
  return judgeOrphans(await subjectOfPatch(patch, cache), roots);
}

/** The latest to expire comes first, so that it covers the code that several of them reach. */
export function waivedPlaces({ waivers }: Policy): WaivedPlace[] {
  return waivers
    .filter(({ rules }) => rules.includes("orphan"))
    .sort((a, b) => b.until.localeCompare(a.until))
    .map(({ symbol: name }) => ({ file: "", ...parsePlace(name), name }));
}
