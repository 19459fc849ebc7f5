// The worklist of the analysis: rapid type analysis, refined by escape analysis. docs/analysis.md explains it.
import { folderOf } from "#project";
import { Access, Flag } from "#source";
import { declarationsOf } from "../program/exports.js";
import { Tier, type Module, type Node } from "../program/module.js";
import type { Program } from "../program/program.js";
import { Arguments } from "./arguments.js";
import { CallGraph } from "./call-graph.js";
import { Escapes } from "./escape.js";
import type { Evaluator } from "./evaluate.js";
import { Events } from "./events.js";
import { Exposure } from "./exposure.js";
import { Loads } from "./loads.js";
import { LANGUAGE_CALLS, PLAIN_BASE_CALLS, STREAM_HOOKS } from "./protocols.js";
import { TypeUses } from "./type-uses.js";
import { followUses, type Solvers } from "./uses.js";
import { ARRAY } from "./values.js";

export interface Root {
  node: Node;
  /** Other code may use what it exports. Otherwise it only runs. */
  open: boolean;
  /** An HTML page loads it, and may use its globals. */
  isInPage?: boolean;
}

/** Marks what the roots reach. Roots come in tiers, and a unit keeps the first tier that reaches it. */
export class Walk {
  readonly #graph: CallGraph;
  readonly #exposure: Exposure;
  readonly #solvers: Solvers;
  readonly #typeUses: TypeUses;
  #next = 0;

  constructor(private readonly program: Program) {
    const graph = (this.#graph = new CallGraph(program.memberNames));
    const escapes = new Escapes(graph);
    const loads = new Loads(program);
    this.#typeUses = new TypeUses(graph, program);
    const exposure = (this.#exposure = new Exposure(graph, escapes, loads, program.functionNames));
    const args = new Arguments(graph.evaluator, exposure, program.functionNames);
    this.#solvers = {
      graph,
      escapes,
      exposure,
      args,
      events: new Events(graph, exposure.strings),
      loads,
    };
  }

  get published(): Set<Module> {
    return this.#exposure.published;
  }

  /** Whether live code loads a module by a name that its syntax does not tell. */
  get hasDynamicLoad(): boolean {
    return this.#solvers.loads.hasDynamicLoad;
  }

  /** The plain strings that live code holds. */
  get strings(): ReadonlySet<string> {
    return this.#exposure.strings;
  }

  get evaluator(): Evaluator {
    return this.#graph.evaluator;
  }

  /** Gives the units that no earlier root had reached. */
  async from(roots: readonly Root[], tier: number): Promise<Node[]> {
    const graph = this.#graph;
    const reachedBefore = graph.worklist.length;
    graph.tier = tier;
    graph.cause = undefined;
    for (const { node } of roots) graph.reach(node.module.node(0));
    for (const { node, open } of roots) this.#enter(node, open ? Access.api : undefined);
    for (const { node, isInPage } of roots) if (isInPage) this.#enterGlobals(node.module);
    for (;;) {
      this.#solve();
      const loads = this.#solvers.loads.take();
      if (loads.length === 0) return graph.worklist.slice(reachedBefore);
      await this.program.load(loads.map(({ path }) => path));
      for (const { path, cause, usesExports, name = "default" } of loads) {
        const top = this.program.modules.get(path)!.node(0);
        graph.cause = cause;
        graph.reach(top);
        if (usesExports) {
          this.#enter(top, Access.external);
          this.#enterGlobals(top.module);
        } else {
          graph.useMember(top.module, name);
        }
      }
    }
  }

  #enter(node: Node, access: number | undefined): void {
    const { module } = node;
    this.#graph.cause = module.node(0);
    this.#graph.reach(node);
    if (node.unit.kind === "class") this.#solvers.escapes.escapeConstructor(node);
    if (access !== undefined) this.#exposure.exposeValue(node.index === 0 ? module : node, access);
  }

  /** The declarations of a classic script are globals, which its page may use. */
  #enterGlobals(module: Module): void {
    const { style, imports, units } = module.facts;
    if (style !== "script" || imports.length > 0 || module.isTyped) return;
    units.forEach(({ parent, symbol }, index) => {
      if (parent === 0 && symbol !== "") this.#enter(module.node(index), Access.external);
    });
  }

  /** Visits live units until no more become live. */
  #solve(): void {
    const { worklist } = this.#graph;
    do {
      this.#exposure.settle();
      while (this.#next < worklist.length) {
        this.#visit(worklist[this.#next++]!);
        this.#exposure.settle();
      }
      this.#solvers.events.settle();
      this.#typeUses.settle();
    } while (this.#next < worklist.length);
  }

  #visit(node: Node): void {
    const { module, unit } = node;
    this.#graph.cause = node;
    if (node.index === 0) this.#visitModule(module);
    if (unit.members) this.#visitOwner(node);
    if (unit.key !== undefined) {
      const field = this.evaluator.slots.field(unit.key);
      this.#exposure.store(unit.kind === "function" ? field.result : field.values, module, unit.value);
    }
    for (const action of node.waiting?.splice(0) ?? []) action();
    this.#run(node);
  }

  #visitModule(module: Module): void {
    const graph = this.#graph;
    for (const { kind, modules } of module.links) {
      if (kind === "static") for (const target of modules) graph.reach(target.node(0));
    }
    this.#typeUses.need(module);
    module.facts.units.forEach(({ flags, initializerCallee, parent }, index) => {
      if (!(flags & Flag.runsOnLoad) || parent !== 0) return;
      const callees = initializerCallee === undefined ? [] : declarationsOf(module, initializerCallee);
      const isKept =
        flags & Flag.keptForEffect || callees.some(({ unit }) => unit.flags & Flag.hasSideEffects);
      if (isKept) graph.reach(module.node(index));
      else this.#run(module.node(index));
      graph.cause = module.node(0);
    });
    if (module.facts.jsx) this.#useJsxFactories(module);
  }

  #useJsxFactories(module: Module): void {
    const configs = this.program.project.tsconfigs.above(folderOf(module.path));
    for (const factory of configs.flatMap((it) => [it.jsxFactory ?? "", it.jsxFragmentFactory ?? ""])) {
      const [root, member] = factory.split(".");
      const term = module.facts.jsx!.scope.find(([name]) => name === root)?.[1];
      if (term === undefined) continue;
      this.#graph.reference(module, term);
      if (member)
        for (const owner of this.evaluator.valuesOf(module, term)) this.#graph.useMember(owner, member);
    }
    for (const path of this.program.jsxRuntimeOf(module)) {
      const runtime = this.program.modules.get(path)!;
      this.#graph.reach(runtime.node(0));
      this.#exposure.exposeValue(runtime, Access.external);
    }
  }

  /** A class or object has become live. Protocols and external supertypes call members that no code names. */
  #visitOwner(node: Node): void {
    const { hierarchy } = this.evaluator;
    const { members, externalBases } = hierarchy.shapeOf(node);
    if (node.unit.kind === "class") this.#graph.addLiveClass(node);
    // `from`, `of` and `filter` make instances of a subclass of Array out of sight.
    if (externalBases.includes(ARRAY)) this.#solvers.escapes.escapeValue(node);
    const inherited =
      externalBases.length > 0 ? PLAIN_BASE_CALLS : node.unit.kind === "function" ? STREAM_HOOKS : [];
    for (const name of [...LANGUAGE_CALLS, ...inherited])
      if (members.has(name)) this.#graph.useMember(node, name);
    if (hierarchy.hasExternalSupertype(node)) this.#exposure.exposeValue(node, Access.external);
  }

  /** A constant's initializer runs with its file, so a unit may run without being live. */
  #run(node: Node): void {
    if (node.hasRun) return;
    node.hasRun = true;
    this.#graph.cause = node;
    if (node.tier === Tier.unreached) node.cause = node.module.node(0);
    followUses(this.#solvers, node);
  }
}
