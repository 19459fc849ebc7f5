import { isTypeScriptPath } from "#core";
import {
  countTerms,
  decodeTerm,
  kindOfTerm,
  type DecodedTerm,
  type FileFacts,
  type Import,
  type Term,
  type Unit,
} from "#source";

/** Which roots reach a unit. Each waiver has a tier of its own, from `waived` up, and so has each doubt. */
export const Tier = { unreached: 0, live: 1, api: 2, waived: 3, doubted: 2 ** 20 } as const;

/** A term, with the file whose facts hold it. */
export interface ModuleTerm {
  module: Module;
  term: Term;
}

export interface LinkedImport extends Import {
  /** The files that it may load; none for a package, or for a path that is not in the tree. */
  modules: Module[];
}

/** One unit in one analysis. As a value it is that function, class or object. */
export class Node {
  readonly kind = "node";
  tier: number = Tier.unreached;
  /** The unit that reached it first; none for a root. */
  cause: Node | undefined = undefined;
  /** Its uses have been followed. */
  hasRun = false;
  /** It may be the receiver of a call whose receiver is unknown. */
  hasEscaped = false;
  /** Bits of `Access`: who may use its members without naming them. */
  access = 0;
  /** What is to be done once it is live. */
  waiting: (() => void)[] | undefined = undefined;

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
  links: LinkedImport[] = [];
  /** What each computed import may load, by its pattern. */
  readonly matches = new Map<string, Module[]>();
  exports: Map<string, ModuleTerm[]> | undefined = undefined;
  readonly nodes: (Node | undefined)[];
  /** By term, what the walk has done with it already, so that it does nothing twice. */
  readonly referencedTerms: Uint8Array;
  readonly escapedTerms: Uint8Array;
  readonly termAccess: Uint8Array;
  /** The tier that first needs it, if only for its types. */
  neededAt: number = Tier.unreached;
  hasEscaped = false;
  access = 0;
  readonly isTyped: boolean;

  constructor(
    /** Its place among the modules of the analysis. */
    readonly index: number,
    readonly path: string,
    readonly facts: FileFacts,
  ) {
    const count = countTerms(facts);
    this.nodes = Array<undefined>(facts.units.length).fill(undefined);
    this.referencedTerms = new Uint8Array(count);
    this.escapedTerms = new Uint8Array(count);
    this.termAccess = new Uint8Array(count);
    this.isTyped = isTypeScriptPath(path);
  }

  node(index: number): Node {
    return (this.nodes[index] ??= new Node(this, index, this.facts.units[index]!));
  }

  /** The tier at which the file is loaded. */
  get tier(): number {
    return this.nodes[0]?.tier ?? Tier.unreached;
  }

  /** It has a shebang, or it runs code and exports nothing but types. */
  get isProgram(): boolean {
    const { runnable, hasSideEffects, exports } = this.facts;
    return runnable || (hasSideEffects && exports.every(([, term]) => this.kindOf(term) === "type"));
  }

  decode(term: Term): DecodedTerm {
    return decodeTerm(this.facts, term);
  }

  kindOf(term: Term): DecodedTerm["kind"] {
    return kindOfTerm(this.facts, term);
  }

  /** The unit that a term names, if it names one directly. */
  nodeOf(term: Term): Node | undefined {
    const decoded = this.decode(term);
    return decoded.kind === "unit" ? this.node(decoded.unit) : undefined;
  }
}
