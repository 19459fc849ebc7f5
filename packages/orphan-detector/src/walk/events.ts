import type { Term } from "#source";
import type { Module, Node } from "../program/module.js";
import { EVENT_EMITTER, type Emitter, type Value } from "../program/values.js";
import { OWN_EVENTS } from "./protocols.js";
import type { Reach } from "./reach.js";

interface Listener {
  node: Node;
  event: string;
  emitters: (Emitter | Node)[];
}

/** A listener is dead when only this repository can emit on its emitter, and no live code names its event. */
export class Events {
  #listeners: Listener[] = [];
  /** Those on which an event is emitted under a computed name. */
  readonly #unpredictable = new Set<Value>();

  constructor(
    private readonly reach: Reach,
    private readonly words: ReadonlySet<string>,
  ) {}

  listen(node: Node, emitter: Term, event: string): void {
    const values = this.reach.evaluator.valuesOf(node.module, emitter).filter(({ kind }) => kind !== "slot");
    const emitters = values.flatMap((value) => this.#closed(value) ?? []);
    const isClosed = emitters.length > 0 && emitters.length === values.length;
    // Only an event whose name is one word can be found among the strings.
    const isTraceable = /^[A-Za-z_$][\w$:-]*$/.test(event) && !OWN_EVENTS.has(event);
    if (isClosed && isTraceable && !this.words.has(event)) this.#listeners.push({ node, event, emitters });
    else this.reach.reach(node);
  }

  emit(module: Module, emitter: Term): void {
    for (const value of this.reach.evaluator.valuesOf(module, emitter)) {
      const closed = this.#closed(value);
      const lineage =
        closed?.kind === "node" ? this.reach.evaluator.shapes.of(closed).lineage : [closed ?? value];
      for (const it of lineage) this.#unpredictable.add(it);
    }
  }

  /** Makes live the listeners whose events may now be emitted. */
  settle(): void {
    const isBlind = [...this.#unpredictable].some(({ kind }) => kind === "unknown" || kind === "typed");
    const mayEmit = (emitter: Emitter | Node): boolean => {
      const lineage =
        emitter.kind === "node" ? [...this.reach.evaluator.shapes.of(emitter).lineage] : [emitter];
      return (
        emitter.access !== 0 ||
        (isBlind && emitter.hasEscaped) ||
        lineage.some((it) => this.#unpredictable.has(it))
      );
    };
    this.#listeners = this.#listeners.filter(({ node, event, emitters }) => {
      if (!this.words.has(event) && !emitters.some(mayEmit)) return true;
      this.reach.cause = node.parent;
      this.reach.reach(node);
      return false;
    });
  }

  #closed(value: Value): Emitter | Node | undefined {
    if (value.kind === "emitter") return value;
    const node =
      value.kind === "node"
        ? value
        : value.kind === "family" || value.kind === "typed"
          ? value.node
          : undefined;
    const shape = node?.unit.kind === "class" ? this.reach.evaluator.shapes.of(node) : undefined;
    return shape?.outsideBases[0] === EVENT_EMITTER && !shape.isPartial && !shape.members.has("on")
      ? node
      : undefined;
  }
}
