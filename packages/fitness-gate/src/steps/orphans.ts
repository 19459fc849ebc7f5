import { plural } from "#core";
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

export async function detect({ patch, policy, basePolicy, cache }: StepContext): Promise<OrphanResult> {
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
