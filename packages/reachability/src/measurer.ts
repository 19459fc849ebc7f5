import { join } from "node:path";
import { assertNotBundled, GateError, readSnapshot, type Repository } from "#core";
import { describeBuildFailure, openCheckout, type Checkout } from "#runner";
import { Cache, type StoredTree } from "./cache.js";
import type { Measurement } from "./measure.js";
import { MeasuredTree } from "./measured-tree.js";
import { readProduction, type Production, type ProductionOptions } from "./production.js";
import type { CoverageReports } from "./reports.js";
import { loadScenarios } from "./scenario/load.js";
import type { Scenario } from "./scenario/schema.js";
import { commandLines, type Setup } from "./settings.js";
import { Sources, type FunctionStore } from "./sources.js";

export type { Setup };

export interface MeasureOptions extends ProductionOptions {
  /** False reads and writes nothing under the git directory. */
  cache?: boolean | undefined;
  onProgress?: ((message: string) => void) | undefined;
}

/** Builds trees and runs their scenarios. The trees of one call share its caches. */
export class Measurer {
  readonly progress: (message: string) => void;
  private readonly trees = new Map<string, Sources>();
  private readonly productions = new Map<string, Promise<Production>>();
  private readonly opened: Promise<Checkout>[] = [];
  private readonly known: number;

  private constructor(
    readonly repository: Repository,
    private readonly cache: Cache,
    private readonly store: FunctionStore,
    private readonly options: MeasureOptions,
  ) {
    this.progress = options.onProgress ?? (() => {});
    this.known = store.size;
  }

  static async open(repository: Repository, options: MeasureOptions): Promise<Measurer> {
    assertNotBundled("run scenarios");
    const cache = new Cache(options.cache === false ? undefined : join(repository.stateDir, "reachability"));
    return new Measurer(repository, cache, await cache.functions(), options);
  }

  async sourcesOf(tree: string): Promise<Sources> {
    const snapshot = await readSnapshot(this.repository, tree);
    if (!this.trees.has(tree)) this.trees.set(tree, new Sources(snapshot, this.store));
    return this.trees.get(tree)!;
  }

  async productionOf(tree: string, setup: Setup | undefined): Promise<Production> {
    const { snapshot } = await this.sourcesOf(tree);
    if (!this.productions.has(tree)) {
      this.productions.set(
        tree,
        readProduction(snapshot, commandLines(setup?.scenarios.commands), this.options),
      );
    }
    return this.productions.get(tree)!;
  }

  /** A tree in a checkout that was built. None of its scenarios has run yet. */
  treeIn(checkout: Checkout, tree: string, setup: Setup): Promise<MeasuredTree> {
    return this.measuredTree(tree, setup, async () => checkout);
  }

  /** A tree with what the cache knows of it. It is built when `checkout` is first called, and `close` removes it. */
  async cachedTree(
    id: string,
    setup: Setup,
  ): Promise<{ tree: MeasuredTree; checkout: () => Promise<Checkout> }> {
    let opening: Promise<Checkout> | undefined;
    const checkout = async (): Promise<Checkout> => {
      if (!opening) this.opened.push((opening = this.openCheckout(id, setup)));
      return assertBuilt(await opening);
    };
    return {
      tree: await this.measuredTree(id, setup, checkout, await this.cache.measurement(id, setup)),
      checkout,
    };
  }

  /** Lets what is cached for one tree hold for another, which differs in nothing that a scenario could meet. */
  async shareCache(from: string, to: string, setup: Setup): Promise<void> {
    const stored = await this.cache.measurement(from, setup);
    if (stored) await this.cache.saveMeasurement(to, setup, stored);
  }

  /** Runs all of a tree's scenarios. */
  async measureIn(
    checkout: Checkout,
    tree: string,
    setup: Setup,
    scenarios: ReadonlyMap<string, Scenario>,
    reports?: CoverageReports,
  ): Promise<Measurement> {
    const measured = await this.measuredTree(tree, setup, async () => checkout, undefined, scenarios);
    await measured.complete(reports);
    return measured.measurement;
  }

  /** Passes `use` a built checkout, and removes it afterwards. A failed install or build throws. */
  async withCheckout<T>(tree: string, setup: Setup, use: (checkout: Checkout) => Promise<T>): Promise<T> {
    const checkout = await this.openCheckout(tree, setup);
    try {
      return await use(assertBuilt(checkout));
    } finally {
      await checkout.close();
    }
  }

  /** Removes the checkouts that `cachedTree` made. */
  async close(): Promise<void> {
    // A failure to open one was thrown to whoever asked for it.
    for (const opening of this.opened)
      await (await opening.catch(() => undefined))?.close({ inBackground: true });
  }

  private openCheckout(tree: string, { runner, scenarios }: Setup): Promise<Checkout> {
    const commands = commandLines(scenarios.commands);
    return openCheckout(this.repository, tree, { ...runner, commands, progress: this.progress });
  }

  private async measuredTree(
    tree: string,
    setup: Setup,
    checkout: () => Promise<Checkout>,
    stored?: StoredTree,
    scenarios?: ReadonlyMap<string, Scenario>,
  ): Promise<MeasuredTree> {
    const sources = await this.sourcesOf(tree);
    const inputs = {
      setup,
      scenarios: scenarios ?? (await loadScenarios(sources.snapshot)),
      sources,
      production: await this.productionOf(tree, setup),
      checkout,
      save: (learned: StoredTree) => this.cache.saveMeasurement(tree, setup, learned),
      progress: this.progress,
    };
    return new MeasuredTree(inputs, stored);
  }

  async save(): Promise<void> {
    if (this.store.size > this.known) await this.cache.saveFunctions(this.store, [...this.trees.values()]);
  }
}

function assertBuilt(checkout: Checkout): Checkout {
  const { failure } = checkout;
  if (failure)
    throw new GateError(describeBuildFailure(failure), `Fix the ${failure.stage}, then try again.`);
  return checkout;
}
