import type { Repository } from "#core";
import type { Confinement } from "#runner";
import { hasRun, isNamed, observe } from "./evidence.js";
import type { ScenarioResult } from "./measure.js";
import { loadScenarios } from "./scenario/load.js";
import { Session, type SessionOptions, type Setup } from "./session.js";

export interface FunctionReach {
  file: string;
  line: number;
  symbol: string;
  ran: boolean;
  /** The passing scenarios that ran it. */
  scenarios: string[];
}

/** Which named functions of a tree's production code its scenarios run. */
export interface ReachTable {
  version: 1;
  tree: string;
  confinement: Confinement;
  scenarios: ScenarioResult[];
  functions: FunctionReach[];
}

export interface TableOptions extends SessionOptions {
  setup: Setup;
}

/** Builds a commit or tree, and runs its scenarios. A failed build throws; a failed scenario is in the table. */
export async function reachTable(
  repository: Repository,
  revision: string,
  options: TableOptions,
): Promise<ReachTable> {
  const { setup } = options;
  const tree = await repository.text(["rev-parse", "--verify", "--end-of-options", `${revision}^{tree}`]);
  const session = await Session.open(repository, options);
  const sources = await session.sourcesOf(tree);
  const scenarios = await loadScenarios(sources.snapshot);
  const { measurement, confinement } = await session.withCheckout(tree, setup, async (checkout) => ({
    measurement: await session.measureIn(checkout, tree, setup, scenarios),
    confinement: checkout.confinement,
  }));
  const observed = await observe(sources, session.productionFiles(sources), measurement);
  await session.save();
  const functions = observed
    .filter(isNamed)
    .map((fn) => ({ file: fn.file, line: fn.line, symbol: fn.symbol, ran: hasRun(fn), scenarios: fn.ranBy }));
  return { version: 1, tree, confinement, scenarios: measurement.scenarios, functions };
}
