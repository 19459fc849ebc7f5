import { SOURCE_CHECK, type Ledger, type SourceCheckEntry, type SourceProblem } from "#ledger";
import type { Inspection, SourceCheck } from "./types.js";

interface Occasion {
  task: string | undefined;
  /** The reply is the model's first draft, which shows whether the prompt's rule held. */
  isFirst: boolean;
  /** The filter is done with the reply. */
  isLast: boolean;
}

/** Records which layers held and which failed, for `reflect`. */
export function recordCheck(ledger: Ledger, { check, calls }: Inspection, occasion: Occasion): void {
  const { task, isFirst, isLast } = occasion;
  const outcome = (failed: boolean): "failed" | "held" => (failed ? "failed" : "held");
  const problems = problemsOf(check);
  const withoutTag = calls.filter(({ data }) => data.untagged).length;
  const layers: SourceCheckEntry["data"]["layers"] = {};
  if (isFirst && calls.length > 0) layers.tag = outcome(withoutTag > 0);
  // A model cannot keep a tag that it was never given.
  if (isFirst)
    layers["prompt rule"] = outcome(problems.some((it) => it !== "untagged" || withoutTag < calls.length));
  // A sound first draft gives the filter nothing to do.
  if (isLast && !(isFirst && check.ok)) layers.filter = outcome(!check.ok);
  try {
    const data = { version: 1 as const, layers, problems };
    ledger.append<SourceCheckEntry["data"]>({
      kind: SOURCE_CHECK,
      task,
      status: check.ok ? "ok" : "failed",
      data,
    });
  } catch {
    // The reply must not be lost for a statistic. `health` reports a ledger that cannot be written.
  }
}

function problemsOf({ unknown, foreign, untagged, figures, unsupported }: SourceCheck): SourceProblem[] {
  const counts: Record<SourceProblem, number> = {
    unknown: unknown.length,
    foreign: foreign.length,
    untagged: Number(untagged),
    figures: figures.length,
    unsupported: unsupported.length,
  };
  return (Object.keys(counts) as SourceProblem[]).filter((problem) => counts[problem] > 0);
}
