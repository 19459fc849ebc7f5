import { plural } from "#core";
import { judgeOrphans, subjectOfPatch, type OrphanResult } from "#orphan-detector";
import { rootsOf } from "../policy/roots.js";
import type { StepContext, StepResult } from "../step.js";

export async function orphansStep(context: StepContext): Promise<StepResult> {
  const { findings, standing, entries, files } = await context.once(detect);
  if (entries.length === 0)
    return { status: "skipped", summary: "no entry point, and no source or manifest to judge", findings };
  const count = new Set(entries.map(({ file }) => file)).size;
  const summary = `${plural(files.length, "file")} from ${plural(count, `${context.policy.entries ? "" : "inferred "}entry point`)}`;
  return { findings, standing, summary, details: { entries } };
}

export async function detect({ patch, policy, basePolicy, cache }: StepContext): Promise<OrphanResult> {
  const roots = { ...rootsOf(policy), baseEntries: basePolicy?.entries };
  return judgeOrphans(await subjectOfPatch(patch, cache), roots);
}
