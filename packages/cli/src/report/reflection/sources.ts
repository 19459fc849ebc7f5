import { plural } from "#core";
import type { Reflection } from "#evolution";
import type { SourceLayer, SourceProblem } from "#ledger";

const FAILURES: Record<SourceLayer, string> = {
  tag: "a result reached the model without a tag",
  "prompt rule": "the first draft had bad sources",
  filter: "a bad reply was only marked, not corrected",
};

const PROBLEMS: Record<SourceProblem, string> = {
  unknown: "an invented tag",
  foreign: "another task's tag",
  untagged: "no tag after tools were used",
  figures: "figures with no tool call",
  unsupported: "a claim that its call does not support",
};

/** Empty where no reply was checked. */
export function sourceBlocks({ sources }: Reflection): (string | { head: string[]; rows: string[][] })[] {
  if (sources.checks === 0) return [];
  const rows = sources.layers.map(({ layer, failed, tested }) => [
    layer,
    tested === 0 ? "no data" : `${failed} of ${tested}`,
    FAILURES[layer],
  ]);
  const found = Object.entries(sources.problems).map(
    ([kind, count]) => `${PROBLEMS[kind as SourceProblem]} (${count})`,
  );
  return [
    { head: ["Layer", "Failed", "Fails when"], rows },
    `${plural(sources.checks, "check")} found ${found.join(", ") || "no problem"}.`,
  ];
}
