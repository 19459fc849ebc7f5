import type { Entry } from "./entry.js";

export const SOURCE_CHECK = "source-check";

/**
 * What keeps a reply's sources true, in the order in which each acts: code tags every result, the prompt's
 * rule has the model keep the tags, and the filter gets a bad reply corrected.
 */
export const SOURCE_LAYERS = ["tag", "prompt rule", "filter"] as const;
export type SourceLayer = (typeof SOURCE_LAYERS)[number];

export type SourceProblem = "unknown" | "foreign" | "untagged" | "figures" | "unsupported";

/** One check of a reply. It holds none of the reply's text. A layer that was not put to the test is absent. */
export type SourceCheckEntry = Entry<{
  version: 1;
  layers: Partial<Record<SourceLayer, "held" | "failed">>;
  problems: SourceProblem[];
}>;
