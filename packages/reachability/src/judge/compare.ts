import { hasRun, isNamed, type Observed } from "../evidence.js";

export interface Comparison {
  before: readonly Observed[];
  after: readonly Observed[];
  /** What each function was before, unless it was added. */
  pairs: ReadonlyMap<Observed, Observed>;
  isProduction: (path: string) => boolean;
  /** The files that some scenario loaded. */
  loaded: ReadonlySet<string>;
  /** Scenarios that fail now, and are reported for that. What they no longer reach is no news. */
  failing: ReadonlySet<string>;
}

/** What the patch did to a function that does not run now. */
export interface Lapse {
  rule: "never-ran" | "no-longer-runs" | "changed-not-run" | "callback-not-run";
  now: Observed;
  old: Observed | undefined;
}

/** Compares the functions of two trees. `deleted` are those that ran before, and are gone. */
export function compareFunctions(comparison: Comparison): { lapses: Lapse[]; deleted: Observed[] } {
  const { before, after, pairs, isProduction, loaded } = comparison;
  const keyOf = (file: string, start: number | undefined): string => `${start} ${file}`;
  const byStart = new Map(after.map((fn) => [keyOf(fn.file, fn.start), fn]));
  const blamed = new Set<Observed | undefined>();
  const lapses: Lapse[] = [];
  for (const now of after) {
    const [old, parent] = [pairs.get(now), byStart.get(keyOf(now.file, now.parent))];
    const rule = hasRun(now) || !isProduction(now.file) ? undefined : ruleFor(now, old, comparison.failing);
    // One finding stands for all that is inside a function.
    if (blamed.has(parent) || rule === "never-ran") blamed.add(now);
    if (rule === undefined || blamed.has(parent)) continue;
    const wasInReach = parent ? hasRun(parent) : loaded.has(now.file);
    if (rule !== "callback-not-run" || wasInReach) lapses.push({ rule, now, old });
  }
  const kept = new Set(pairs.values());
  const deleted = before.filter((old) => isNamed(old) && hasRun(old) && !kept.has(old));
  return { lapses, deleted };
}

function ruleFor(
  now: Observed,
  old: Observed | undefined,
  failing: ReadonlySet<string>,
): Lapse["rule"] | undefined {
  if (old && hasRun(old)) {
    if (old.ranBy.every((name) => failing.has(name))) return undefined;
    return isNamed(now) ? "no-longer-runs" : "callback-not-run";
  }
  if (old?.fingerprint === now.fingerprint) return undefined;
  if (!isNamed(now)) return "callback-not-run";
  return old ? "changed-not-run" : "never-ran";
}
