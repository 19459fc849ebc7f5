import {
  SOURCE_CHECK,
  SOURCE_LAYERS,
  type Ledger,
  type SourceCheckEntry,
  type SourceLayer,
  type SourceProblem,
} from "#ledger";

/** How the checks of replies' sources went. */
export interface SourceStatistics {
  checks: number;
  /** `tested` counts the replies that put the layer to the test. */
  layers: { layer: SourceLayer; failed: number; tested: number }[];
  /** How many checks found each kind of problem. */
  problems: Partial<Record<SourceProblem, number>>;
}

export function sourceStatistics(ledger: Ledger, since: number): SourceStatistics {
  const layers = SOURCE_LAYERS.map((layer) => ({ layer, failed: 0, tested: 0 }));
  const statistics: SourceStatistics = { checks: 0, layers, problems: {} };
  for (const { data } of ledger.entries<SourceCheckEntry["data"]>({ kind: SOURCE_CHECK, since })) {
    statistics.checks++;
    for (const counts of layers) {
      if (data.layers[counts.layer]) counts.tested++;
      if (data.layers[counts.layer] === "failed") counts.failed++;
    }
    for (const problem of data.problems)
      statistics.problems[problem] = (statistics.problems[problem] ?? 0) + 1;
  }
  return statistics;
}
