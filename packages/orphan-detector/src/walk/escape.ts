import type { Term } from "#source";
import { addTo } from "#project";
import { declarationsOf, exportsOf } from "../program/exports.js";
import type { Module, Node } from "../program/module.js";
import type { CallGraph } from "./call-graph.js";
import type { Value } from "./values.js";

/**
 * Escape analysis, first level. An object escapes when it is stored, passed or returned. From then on
 * it may be the receiver of any call that its type allows, so its members join the call graph's candidates.
 */
export class Escapes {
  readonly #escapedClasses = new Set<Node>();
  /** The classes that escaped themselves, and not just as instances; and what waits for the others to. */
  readonly #constructors = new Set<Node>();
  readonly #waiting = new Map<Node, (() => void)[]>();

  constructor(private readonly graph: CallGraph) {}

  escape(module: Module, term: Term): void {
    if (module.escapedTerms[term]) return;
    module.escapedTerms[term] = 1;
    for (const value of this.graph.evaluator.valuesOf(module, term)) {
      this.escapeValue(value);
      const node = value.kind === "subclasses" ? value.node : value;
      if (node.kind === "node" && node.unit.kind === "class" && mayNameClass(module, term))
        this.escapeConstructor(node);
    }
  }

  escapeConstructor(node: Node): void {
    this.#constructors.add(node);
    for (const action of this.#waiting.get(node)?.splice(0) ?? []) action();
  }

  /** Runs an action now, or when the class itself escapes. Only then can other code get at its static members. */
  whenConstructorEscapes(node: Node, action: () => void): void {
    if (this.#constructors.has(node)) action();
    else addTo(this.#waiting, node, action);
  }

  escapeValue(value: Value): void {
    const { graph } = this;
    if (value.kind === "subclasses" && !this.#escapedClasses.has(value.node)) {
      this.#escapedClasses.add(value.node);
      graph.forSubclasses(value.node, (node) => this.escapeValue(node));
    }
    if ((value.kind !== "node" && value.kind !== "module" && value.kind !== "emitter") || value.hasEscaped)
      return;
    value.hasEscaped = true;
    if (value.kind === "module") {
      graph.addReceiver(value, exportsOf(value).keys());
      for (const { module, term } of [...exportsOf(value).values()].flat()) this.escape(module, term);
    } else if (value.kind === "node" && value.unit.members) {
      graph.whenLive(value, () =>
        graph.addReceiver(value, graph.evaluator.hierarchy.shapeOf(value).members.keys()),
      );
    }
  }
}

/** A class that escapes does so first by its name, by a constant that holds it, or as part of a namespace. */
function mayNameClass(module: Module, term: Term): boolean {
  const decoded = module.decode(term);
  if (decoded.kind === "member" && module.kindOf(decoded.owner) === "imported") return true;
  return declarationsOf(module, term).some(
    ({ module: home, unit }) => unit.kind === "class" || home.kindOf(unit.value) !== "instance",
  );
}
