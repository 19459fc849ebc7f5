import { countTerms, hasOrigin, OWN_MODULE, UNKNOWN, type Term } from "#source";
import { exportNamed, exportsOf, wholeExport } from "../program/exports.js";
import type { LinkedImport, Module, ModuleTerm, Node } from "../program/module.js";
import { Hierarchy } from "./hierarchy.js";
import { RETURNS_HANDLE, RETURNS_ITEM, RETURNS_LIST } from "./protocols.js";
import { Slots } from "./slots.js";
import {
  ANY,
  ANY_EXTERNAL,
  ANY_ITEMS,
  EVENT_EMITTER,
  externalValues,
  globalValues,
  isAlias,
  LIST_METHOD,
  memberOfExternal,
  nodeBehind,
  NONE,
  ONLY_ANY,
  PARSED_JSON,
  PLATFORM,
  union,
  type Typed,
  type Value,
  type Values,
} from "./values.js";

/** Past this depth a value counts as unknown, so no chain of calls can exhaust the stack. */
const DEEPEST = 200;

/** Works out the values of terms. They do not depend on what is live, so each term is evaluated once. */
export class Evaluator {
  readonly hierarchy = new Hierarchy((module, term) => this.valuesOf(module, term));
  readonly slots = new Slots();
  /** Terms that lay too deep to follow. Whatever they are must count as escaped. */
  readonly abandoned: ModuleTerm[] = [];
  /** By module, then by term. */
  readonly #values: (Values | undefined)[][] = [];
  readonly #types = { typed: new Map<Node, Typed>(), subclasses: new Map<Node, Typed>() };
  #depth = 0;

  valuesOf(module: Module, term: Term): Values {
    if (!hasOrigin(term)) return term === UNKNOWN ? ONLY_ANY : NONE;
    const known = (this.#values[module.index] ??= Array<undefined>(countTerms(module.facts)).fill(undefined));
    if (known[term]) return known[term];
    if (this.#depth > DEEPEST) {
      this.abandoned.push({ module, term });
      return ONLY_ANY;
    }
    // A term that depends on itself sees itself as unknown.
    known[term] = ONLY_ANY;
    this.#depth++;
    const values = this.#compute(module, term);
    this.#depth--;
    return (known[term] = values);
  }

  #compute(module: Module, index: Term): Values {
    const term = module.decode(index);
    switch (term.kind) {
      case "unit": {
        const node = module.node(term.unit);
        return node.unit.kind === "value" ? this.valuesOf(module, node.unit.value) : [node];
      }
      case "imported":
        return this.#imported(module.links[term.import]!, term.name);
      case "module": {
        const { modules, specifier } = module.links[term.import]!;
        if (modules.length === 0) return externalValues(specifier);
        return specifier === OWN_MODULE ? modules : this.#namespaces(modules);
      }
      case "modules":
        return this.#namespaces(module.matches.get(term.pattern)!);
      case "path":
        return [{ kind: "path", module, pattern: term.pattern }];
      case "global":
        return globalValues(term.name);
      case "member":
        return this.#member(this.valuesOf(module, term.owner), term.name);
      case "element":
        // An item of an item may be a map's key, of which nothing is known.
        return union(
          this.#each(module, term.of, this.#element),
          module.kindOf(term.of) === "element" ? ONLY_ANY : NONE,
        );
      case "result":
        return this.#call(module, term.of);
      case "instance":
        return this.#each(module, term.of, this.#instance);
      case "self":
        return [this.#typeOf("subclasses", module.node(term.unit))];
      case "parameter":
        return [ANY, this.slots.parameter(module.node(term.unit), term.position)];
      case "union":
        if (module.kindOf(term.left) === "union" || module.kindOf(term.right) === "union")
          return this.#nestedUnion(module, index);
        return union(this.valuesOf(module, term.left), this.valuesOf(module, term.right));
      case "annotated":
        return this.#annotated(this.valuesOf(module, term.value), module, term.type);
      case "type":
        return this.#each(module, term.of, this.#admitted);
      case "widened":
        return this.#each(module, term.of, this.#widened);
      case "list":
        return [{ kind: "list", module, term: term.of }, ANY_ITEMS];
      case "listType":
        return [{ kind: "list", module, term: term.of }];
      case "functionType":
        return [{ kind: "returns", module, term: term.of }];
      case "anonymous":
        return [{ kind: "anonymous", module, term: term.of }, ANY];
      case "parsedJson":
        return [PARSED_JSON];
      case "unknown":
      case "nothing":
        return this.valuesOf(module, index);
    }
  }

  /** One object for each kind and node, since sets of values compare by identity. */
  #typeOf(kind: Typed["kind"], node: Node): Typed {
    const known = this.#types[kind];
    if (!known.has(node)) known.set(node, { kind, node });
    return known.get(node)!;
  }

  #each(module: Module, term: Term, step: (value: Value) => Values): Values {
    let all = NONE;
    for (const value of this.valuesOf(module, term)) all = union(all, step(value));
    return all;
  }

  #all(terms: readonly ModuleTerm[]): Values {
    let all = NONE;
    for (const { module, term } of terms) all = union(all, this.valuesOf(module, term));
    return all;
  }

  /** In a loop, since a variable may be assigned thousands of times. */
  #nestedUnion(module: Module, start: Term): Values {
    const terms = new Set([start]);
    const all = new Set<Value>();
    for (const term of terms) {
      const decoded = module.decode(term);
      if (decoded.kind === "union") terms.add(decoded.left).add(decoded.right);
      else for (const value of this.valuesOf(module, term)) all.add(value);
    }
    return [...all];
  }

  #annotated(values: Values, module: Module, type: Term): Values {
    const known = values.filter(({ kind }) => kind !== "unknown" && kind !== "unknownItems");
    return known.length === values.length ? values : union(known, this.valuesOf(module, type));
  }

  #namespaces(modules: readonly Module[]): Values {
    return union(modules, this.#all(modules.flatMap(wholeExport)));
  }

  #imported({ modules, specifier }: LinkedImport, name: string): Values {
    if (modules.length === 0) return externalValues(specifier, name);
    return modules.reduce((all, module) => union(all, this.#exported(module, name)), NONE);
  }

  #exported(module: Module, name: string): Values {
    const named = exportNamed(module, name);
    if (named.length > 0) return this.#all(named);
    if (module.facts.style !== "commonjs") return ANY_EXTERNAL;
    if (name === "default") return this.#namespaces([module]);
    const whole = this.#all(wholeExport(module));
    const passedOn = this.#all(whole.flatMap((it) => (it.kind === "module" ? exportNamed(it, name) : [])));
    const values = union(
      passedOn,
      this.#member(
        whole.filter(({ kind }) => kind !== "module"),
        name,
      ),
    );
    return values.length > 0 ? values : ANY_EXTERNAL;
  }

  #member(owners: Values, name: string): Values {
    let all = NONE;
    let isField = owners.length > 0 && owners.every(({ kind }) => kind === "slot");
    for (const owner of owners) {
      if (owner.kind === "module") all = union(all, this.#exported(owner, name));
      else if (owner.kind === "external") all = union(all, [memberOfExternal(owner, name)]);
      else if (owner.kind === "path") all = union(all, /^(href|pathname)$/.test(name) ? [owner] : NONE);
      else if (owner.kind === "emitter") all = union(all, [PLATFORM]);
      else if (owner.kind === "list" || owner === ANY_ITEMS) all = union(all, [LIST_METHOD]);
      else if (owner === PARSED_JSON) all = union(all, [owner, this.slots.field(name).assigned]);
      else if (owner.kind !== "slot") {
        const node = nodeBehind(owner);
        if (node && isAlias(node)) continue;
        const shape = node && this.hierarchy.shapeOf(node);
        const members = shape?.members.get(name);
        // Anything but a method of a known owner may hold what other code stored under that name.
        isField ||=
          owner.kind !== "node" || !members?.every(({ module, term }) => module.kindOf(term) === "unit");
        const inherited = (shape?.externalBases ?? []).map((base) => memberOfExternal(base, name));
        all = union(all, members ? this.#all(members) : union(ONLY_ANY, inherited));
      }
    }
    return isField ? [...all, this.slots.field(name).values] : all;
  }

  readonly #element = (owner: Value): Values => {
    if (owner.kind === "list" || owner.kind === "anonymous") return this.valuesOf(owner.module, owner.term);
    if (owner.kind === "slot") return [owner];
    if (owner.kind === "path") return NONE;
    if (owner.kind === "external") return [ANY, owner];
    if (owner.kind === "typed" && isAlias(owner.node)) return NONE;
    if (owner.kind === "module") return union(ONLY_ANY, this.#all([...exportsOf(owner).values()].flat()));
    if (owner.kind !== "node" || owner.unit.kind !== "object") return ONLY_ANY;
    return union(ONLY_ANY, this.#all([...this.hierarchy.shapeOf(owner).members.values()].flat()));
  };

  #call(module: Module, callee: Term): Values {
    const callees = this.valuesOf(module, callee);
    const term = module.decode(callee);
    const name = term.kind === "member" || term.kind === "imported" ? term.name : "";
    if (callees.length === 1 && callees[0] === PLATFORM && RETURNS_HANDLE.test(name)) return callees;
    const results = this.#each(module, callee, this.#result);
    if (!callees.includes(LIST_METHOD)) return results;
    if (term.kind !== "member") return union(results, ONLY_ANY);
    if (RETURNS_ITEM.test(name)) return union(results, this.#each(module, term.owner, this.#element));
    return union(
      results,
      union(this.valuesOf(module, term.owner), RETURNS_LIST.test(name) ? NONE : ONLY_ANY),
    );
  }

  readonly #result = (callee: Value): Values => {
    if (callee.kind === "node" && callee.unit.kind === "function")
      return this.valuesOf(callee.module, callee.unit.value);
    if (callee.kind === "returns" || callee.kind === "anonymous")
      return this.valuesOf(callee.module, callee.term);
    if (callee.kind === "slot") return callee.field === undefined ? NONE : [callee.field.result];
    if (callee.kind === "external") return [ANY, memberOfExternal(callee, "")];
    if (callee.kind === "module" || callee === LIST_METHOD) return NONE;
    return callee.kind === "typed" && isAlias(callee.node) ? NONE : ONLY_ANY;
  };

  /** The analysis does not tell a class from its instances. */
  readonly #instance = (made: Value): Values => {
    if (made === EVENT_EMITTER) return [{ kind: "emitter", hasEscaped: false, access: 0 }];
    if (made.kind === "external") return [ANY, memberOfExternal(made, "")];
    if (made.kind === "node")
      return made.unit.kind === "function" ? union([made, ANY], this.#result(made)) : [made];
    if (made.kind === "module") return NONE;
    return made.kind === "subclasses" || made.kind === "slot" ? [made] : ONLY_ANY;
  };

  /** The values that a type admits. */
  readonly #admitted = (named: Value): Values => {
    if (named.kind === "external") return [ANY, named];
    if (named.kind === "typed" || named.kind === "list" || named.kind === "returns") return [named];
    if (named.kind !== "node" || (named.unit.kind !== "class" && named.unit.kind !== "type")) return ONLY_ANY;
    const typed = [this.#typeOf("typed", named)];
    return isAlias(named) ? union(typed, this.valuesOf(named.module, named.unit.value)) : typed;
  };

  readonly #widened = (value: Value): Values => {
    const node = value.kind === "node" ? value : value.kind === "subclasses" ? value.node : undefined;
    if (node?.unit.kind === "class") return [value, this.#typeOf("typed", node)];
    return node || value.kind === "emitter" || value.kind === "path" ? [value, ANY] : [value];
  };
}
