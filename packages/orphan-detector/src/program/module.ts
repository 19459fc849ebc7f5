import type { FileFacts, Term, Unit } from "#source";
import type { Outside, Slot, Typed, Value } from "./values.js";

/** Which roots reach a unit. Each waiver has a tier of its own, from `WAIVED` up. */
export const Tier = { unreached: 0, live: 1, api: 2, waived: 3 } as const;

/** A term, with the file whose facts hold it. */
export interface Reference {
  module: Module;
  term: Term;
}

/** Where an import leads: to files of the repository, or else outside it. */
export interface Link {
  modules: Module[];
  /** Unset for a relative path that names no source file, such as a generated one. */
  outside: Outside | undefined;
}

/** One unit in one analysis. As a value it is that function, class or object. */
export class Node {
  readonly kind = "node";
  tier: number = Tier.unreached;
  /** The unit that reached it first; none for a root. */
  cause: Node | undefined = undefined;
  /** Its uses have been followed. */
  hasRun = false;
  /** Code that the analysis does not follow may hold it. */
  hasEscaped = false;
  /** The ways in which its members are used without being named. */
  access = 0;
  /** What happens once it is live. */
  waiting: (() => void)[] | undefined = undefined;
  parameters: Slot[] | undefined = undefined;
  asType: Typed | undefined = undefined;
  asFamily: Typed | undefined = undefined;
  readonly alone: readonly Value[] = [this];

  constructor(
    readonly module: Module,
    readonly index: number,
    readonly unit: Unit,
  ) {}

  get parent(): Node | undefined {
    return this.index === 0 ? undefined : this.module.node(this.unit.parent);
  }
}

/** One file in one analysis. As a value it is the file's namespace. */
export class Module {
  readonly kind = "module";
  /** One for each of its imports. */
  links: Link[] = [];
  /** What each computed import may load, by the index of its pattern. */
  readonly matches = new Map<number, Module[]>();
  exports: Map<string, Reference[]> | undefined = undefined;
  readonly nodes: (Node | undefined)[];
  /** For each term: its values, and what the walk has done with it. */
  readonly values: (readonly Value[] | undefined)[];
  readonly marks: Uint16Array;
  /** The tier that first needs it, if only for its types. */
  neededAt: number = Tier.unreached;
  hasEscaped = false;
  access = 0;
  readonly isTyped: boolean;

  constructor(
    readonly path: string,
    readonly facts: FileFacts,
  ) {
    this.nodes = Array<undefined>(facts.units.length).fill(undefined);
    this.values = Array<undefined>(facts.terms.length / 3).fill(undefined);
    this.marks = new Uint16Array(facts.terms.length / 3);
    this.isTyped = /\.[cm]?tsx?$/.test(path);
  }

  node(index: number): Node {
    return (this.nodes[index] ??= new Node(this, index, this.facts.units[index]!));
  }

  /** The tier at which the file is loaded. */
  get tier(): number {
    return this.nodes[0]?.tier ?? Tier.unreached;
  }

  op(term: Term): number {
    return this.facts.terms[term * 3]!;
  }

  first(term: Term): number {
    return this.facts.terms[term * 3 + 1]!;
  }

  second(term: Term): number {
    return this.facts.terms[term * 3 + 2]!;
  }

  string(index: number): string {
    return this.facts.strings[index]!;
  }
}
