import { Flag, termsOfKind, usesOfKind, type Term } from "#source";
import type { Analysis } from "../analysis/analyse.js";
import { holderOf, Status, statusOf } from "../analysis/orphans.js";
import { nodeBehind } from "../walk/values.js";
import { declarationsOf } from "../program/exports.js";
import type { Module, Node } from "../program/module.js";
import { addTo } from "#project";

/** Something that refers to an orphan without making it live. */
export interface Referrer {
  kind:
    | "dead code"
    | "unreachable code"
    | "silent listener"
    | "unread property"
    | "unread variable"
    | "barrel"
    | "type"
    | "unused import"
    | "test"
    | "development";
  file: string;
  symbol?: string;
  line?: number;
}

interface Reference {
  referrer: Referrer;
  /** The dead unit that makes the reference, if it is one. */
  from?: Node;
}

/** Indexes the references to dead units, from all code that was read. */
export class References {
  readonly #toNode = new Map<Node, Reference[]>();
  readonly #toModule = new Map<Module, Reference[]>();
  readonly #deadMembers = new Map<string, Node[]>();

  constructor(private readonly analysis: Analysis) {
    const dead = analysis.judged.flatMap((module) =>
      module.nodes.flatMap((node, index) => (!node || isDead(node) ? [module.node(index)] : [])),
    );
    for (const node of dead) {
      if (node.unit.key !== undefined) addTo(this.#deadMembers, node.unit.key, node);
    }
    for (const node of dead) this.#readUses(node);
    for (const module of analysis.judged) {
      this.#readImports(module);
      this.#readTypeQueries(module);
    }
  }

  /** For a file's top level: the references to the file. */
  to(node: Node): Reference[] {
    const all = (node.index === 0 ? this.#toModule.get(node.module) : this.#toNode.get(node)) ?? [];
    return all.filter(({ from }) => !from || !isWithin(node, from));
  }

  #add(target: Node, reference: Reference): void {
    if (!isDead(target)) return;
    addTo(this.#toNode, target, reference);
    // A member may be matched by its name alone, which says nothing of its file.
    if (target.unit.key === undefined && reference.referrer.file !== target.module.path)
      addTo(this.#toModule, target.module, reference);
  }

  #readUses(from: Node): void {
    const { module, unit } = from;
    let reference: Reference | undefined;
    for (const term of usesOfKind(module.facts, [unit], "reference")) {
      reference ??= { referrer: describe(from), from };
      for (const target of this.#targetsOf(module, term)) this.#add(target, reference);
    }
  }

  #targetsOf(module: Module, term: Term): Node[] {
    const decoded = module.decode(term);
    if (decoded.kind !== "member") return declarationsOf(module, term);
    const { evaluator } = this.analysis;
    const namesakes = this.#deadMembers.get(decoded.name);
    if (!namesakes) return declarationsOf(module, term);
    return evaluator.valuesOf(module, decoded.owner).flatMap((owner) => {
      if (owner.kind === "module") return declarationsOf(module, term);
      if (owner.kind === "unknown") return namesakes.length === 1 ? namesakes : [];
      const type = nodeBehind(owner);
      const isOf = (member: Node): boolean =>
        evaluator.hierarchy.shapeOf(type!).ancestors.has(member.parent!) ||
        (owner.kind !== "node" && evaluator.hierarchy.shapeOf(member.parent!).ancestors.has(type!)) ||
        (type!.unit.kind === "type" &&
          member.parent!.unit.kind === "class" &&
          evaluator.hierarchy.admits(type!, member.parent!));
      return type ? namesakes.filter(isOf) : [];
    });
  }

  #readImports(module: Module): void {
    const { path: file, facts } = module;
    const exported = new Set(facts.exports.map(([, term]) => term));
    const types = new Set([...facts.typeQueries, ...termsOfKind(facts, "type").map(([, type]) => type.of)]);
    for (const [term, imported] of termsOfKind(facts, "imported")) {
      const { line, kind: how } = facts.imports[imported.import]!;
      for (const target of declarationsOf(module, term)) {
        if (!isDead(target) || this.#toNode.get(target)?.some(({ referrer }) => referrer.file === file))
          continue;
        const kind = exported.has(term)
          ? "barrel"
          : types.has(term) || how === "type"
            ? "type"
            : "unused import";
        this.#add(target, { referrer: { kind, file, line } });
      }
    }
    module.links.forEach(({ modules, kind, line }, at) => {
      for (const target of modules) {
        if (facts.stars.includes(at)) this.#addBarrel(target, { kind: "barrel", file, line });
        else if (
          isDead(module.node(0)) &&
          kind === "static" &&
          !this.#toModule.get(target)?.some((it) => it.referrer.file === file)
        ) {
          addTo(this.#toModule, target, {
            referrer: { kind: "dead code", file, line },
            from: module.node(0),
          });
        }
      }
    });
  }

  /** `typeof` calls nothing, but the type breaks if its operand is deleted. An imported one has its referrer already. */
  #readTypeQueries(module: Module): void {
    for (const target of module.facts.typeQueries.flatMap((term) => declarationsOf(module, term)))
      if (target.module === module) this.#add(target, { referrer: { kind: "type", file: module.path } });
  }

  #addBarrel(target: Module, referrer: Referrer): void {
    target.facts.units.forEach(({ flags }, index) => {
      if (flags & Flag.exported) this.#add(target.node(index), { referrer });
    });
  }
}

const isDead = (node: Node): boolean => statusOf(node.tier) === Status.dead;

function isWithin(outer: Node, inner: Node): boolean {
  for (let at: Node | undefined = inner; at; at = at.parent) if (at === outer) return true;
  return false;
}

/** Why a unit that refers to something does not count. */
function describe(node: Node): Referrer {
  const holder = node.unit.symbol === "" ? holderOf(node) : node;
  const { symbol, line } = holder.unit;
  const location = { file: node.module.path, ...(symbol !== "" && { symbol, line }) };
  if (isDead(holder)) return { kind: "dead code", ...location };
  // The outermost dead unit inside the live declaration is what keeps the reference from counting.
  let edge = node;
  while (edge.parent !== holder && isDead(edge.parent!)) edge = edge.parent!;
  if (edge.unit.kind !== "branch")
    return { kind: edge.unit.key === undefined ? "unread variable" : "unread property", ...location };
  const isListener = usesOfKind(node.module.facts, [edge.parent!.unit], "listen").includes(edge.index);
  return { kind: isListener ? "silent listener" : "unreachable code", ...location };
}
