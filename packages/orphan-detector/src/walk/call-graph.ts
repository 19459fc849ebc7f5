import { addTo } from "#project";
import { OWN_MODULE, type DecodedTerm, type Term } from "#source";
import { exportNamed, wholeExport } from "../program/exports.js";
import { Tier, type Module, type Node } from "../program/module.js";
import { isAlias, type Value } from "./values.js";
import { Evaluator } from "./evaluate.js";

/** The live classes that extend one class, itself included, and what is to be done with each. */
interface Subclasses {
  live: Node[];
  actions: ((node: Node) => void)[];
  /** The members that are used through `this`. */
  usedNames: Set<string>;
}

/** A use of a member on a receiver that is known only by its type, or not at all. */
interface VirtualCall {
  type: Node | undefined;
  cause: Node | undefined;
}

/**
 * Rapid type analysis. It keeps the virtual calls of live code and the live objects that have escaped,
 * and makes a member live as soon as a call and a receiver fit, whichever of the two comes first.
 */
export class CallGraph {
  readonly evaluator = new Evaluator();
  tier: number = Tier.live;
  /** The unit whose uses are being followed. */
  cause: Node | undefined;
  /** Units in the order in which they became live. Breadth first, so that causes form shortest paths. */
  readonly worklist: Node[] = [];
  readonly #references: { module: Module; decoded: DecodedTerm }[] = [];
  readonly #virtualCalls = new Map<string, VirtualCall[]>();
  /** The escaped owners that have a member of each name. */
  readonly #receivers = new Map<string, (Node | Module)[]>();
  readonly #subclasses = new Map<Node, Subclasses>();

  /** Names that were used before any loaded file had such a member. */
  readonly #earlyNames = new Set<string>();

  /** @param memberNames The names of all methods and exports. It grows as files are loaded. */
  constructor(private readonly memberNames: ReadonlySet<string>) {}

  reach(node: Node): void {
    if (node.tier !== Tier.unreached) return;
    node.tier = this.tier;
    // A constant may have run, at load, before anything read it.
    if (!node.hasRun) node.cause = this.cause;
    this.worklist.push(node);
  }

  /** Runs an action now, or when the unit becomes live. */
  whenLive(node: Node, action: () => void): void {
    if (node.tier !== Tier.unreached) action();
    else (node.waiting ??= []).push(this.#withCause(action));
  }

  /** Wraps an action that runs later, so that what it reaches is put down to the present cause. */
  #withCause<Args extends unknown[]>(action: (...args: Args) => void): (...args: Args) => void {
    const { cause } = this;
    return (...args) => {
      const outer = this.cause;
      this.cause = cause;
      action(...args);
      this.cause = outer;
    };
  }

  /** Marks what a term refers to. It uses a queue, since a chain of barrels could overflow the stack. */
  reference(module: Module, term: Term): void {
    if (module.referencedTerms[term]) return;
    module.referencedTerms[term] = 1;
    const decoded = module.decode(term);
    if (decoded.kind === "unit") return this.reach(module.node(decoded.unit));
    // Most members are data or built in, and then it does not matter whose they are.
    if (decoded.kind === "member" && !this.memberNames.has(decoded.name))
      return void this.#earlyNames.add(decoded.name);
    if (this.#references.push({ module, decoded }) > 1) return;
    for (const next of this.#references) this.#follow(next.module, next.decoded);
    this.#references.length = 0;
  }

  #follow(module: Module, decoded: DecodedTerm): void {
    switch (decoded.kind) {
      case "imported":
        for (const target of module.links[decoded.import]!.modules) this.#useExport(target, decoded.name);
        return;
      case "module": {
        const { specifier, modules } = module.links[decoded.import]!;
        return specifier === OWN_MODULE ? undefined : this.#load(modules);
      }
      case "modules":
        return this.#load(module.matches.get(decoded.pattern)!);
      case "member":
        for (const value of this.evaluator.valuesOf(module, decoded.owner))
          this.useMember(value, decoded.name);
        return;
      case "union":
        this.reference(module, decoded.right);
        return this.reference(module, decoded.left);
      case "annotated":
        return this.reference(module, decoded.value);
    }
  }

  #load(modules: readonly Module[]): void {
    for (const module of modules) {
      this.reach(module.node(0));
      for (const whole of wholeExport(module)) this.reference(whole.module, whole.term);
    }
  }

  #useExport(module: Module, name: string): void {
    const named = exportNamed(module, name);
    for (const it of named) this.reference(it.module, it.term);
    for (const whole of named.length > 0 ? [] : wholeExport(module)) {
      this.reference(whole.module, whole.term);
      for (const owner of this.evaluator.valuesOf(whole.module, whole.term)) {
        if (owner.kind !== "module") this.useMember(owner, name);
        else for (const it of exportNamed(owner, name)) this.reference(it.module, it.term);
      }
    }
  }

  useMember(owner: Value, name: string): void {
    if (!this.memberNames.has(name)) return void this.#earlyNames.add(name);
    switch (owner.kind) {
      case "node":
        if (!owner.unit.members) return;
        if (owner.tier !== Tier.unreached) this.#useOwn(owner, name);
        else this.whenLive(owner, () => this.#useOwn(owner, name));
        return;
      case "module":
        return this.#useExport(owner, name);
      case "subclasses": {
        const { usedNames } = this.#subclassesOf(owner.node);
        if (usedNames.has(name)) return;
        usedNames.add(name);
        // In JavaScript, `bind` and `call` may give a method another object's `this`, with members that its class lacks.
        if (!owner.node.module.isTyped && !this.evaluator.hierarchy.shapeOf(owner.node).members.has(name))
          this.#addVirtualCall(name, undefined);
        return this.forSubclasses(owner.node, (node) => this.#useOwn(node, name));
      }
      case "typed": {
        if (isAlias(owner.node)) return;
        // A member that the type lacks is used after a cast or a narrowing.
        const isDeclared = this.evaluator.hierarchy.shapeOf(owner.node).members.has(name);
        if (owner.node.unit.kind === "class") this.useMember(owner.node, name);
        return this.#addVirtualCall(name, isDeclared ? owner.node : undefined);
      }
      case "unknown":
        return this.#addVirtualCall(name, undefined);
    }
  }

  #useOwn(owner: Node, name: string): void {
    const { members, isPartial } = this.evaluator.hierarchy.shapeOf(owner);
    const found = members.get(name);
    if (!found && isPartial) this.#addVirtualCall(name, undefined);
    for (const { module, term } of found ?? [])
      if (module.kindOf(term) === "unit") this.reference(module, term);
  }

  #addVirtualCall(name: string, type: Node | undefined): void {
    if (this.#virtualCalls.get(name)?.some((it) => it.type === undefined || it.type === type)) return;
    const call = { type, cause: this.cause };
    addTo(this.#virtualCalls, name, call);
    for (const owner of this.#receivers.get(name) ?? []) this.#dispatch(call, owner, name);
  }

  /** Makes an escaped owner a candidate for the virtual calls of these names, past and future. */
  addReceiver(owner: Node | Module, names: Iterable<string>): void {
    for (const name of names) {
      if (!this.memberNames.has(name)) continue;
      addTo(this.#receivers, name, owner);
      if (this.#earlyNames.has(name)) this.useMember(owner, name);
      for (const call of this.#virtualCalls.get(name) ?? []) this.#dispatch(call, owner, name);
    }
  }

  #dispatch({ type, cause }: VirtualCall, owner: Node | Module, name: string): void {
    if (type && owner.kind === "node" && !this.evaluator.hierarchy.admits(type, owner)) return;
    const outer = this.cause;
    this.cause = cause;
    this.useMember(owner, name);
    this.cause = outer;
  }

  /** Runs an action on a class and each subclass, as they become live. */
  forSubclasses(base: Node, action: (node: Node) => void): void {
    const subclasses = this.#subclassesOf(base);
    subclasses.actions.push(this.#withCause(action));
    for (const node of subclasses.live) action(node);
  }

  /** Adds a class that has become live to the subclasses of each of its ancestors. */
  addLiveClass(node: Node): void {
    for (const ancestor of this.evaluator.hierarchy.shapeOf(node).ancestors) {
      const subclasses = this.#subclassesOf(ancestor);
      subclasses.live.push(node);
      for (const action of subclasses.actions) action(node);
    }
  }

  #subclassesOf(base: Node): Subclasses {
    let subclasses = this.#subclasses.get(base);
    if (!subclasses)
      this.#subclasses.set(base, (subclasses = { live: [], actions: [], usedNames: new Set() }));
    return subclasses;
  }
}
