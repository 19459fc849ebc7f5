import { folderOf, readFacts, type Project } from "#project";
import { factsFromText, Flag, OWN_MODULE, termsOfKind } from "#source";
import { Module, type Node } from "./module.js";

/** Files with their facts, linked to each other. */
export class Program {
  readonly modules = new Map<string, Module>();
  /** The names under which the code defines a function. */
  readonly functionNames = new Set<string>();
  /** The names of methods and exports: only these can become live when code names a member. */
  readonly memberNames = new Set(["default"]);
  /** The enums and the classes of fields. */
  readonly usableAsTypes: Node[] = [];

  constructor(readonly project: Project) {}

  /** Adds these files and all that they may import. */
  async load(paths: Iterable<string>): Promise<void> {
    const added = new Map<Module, Map<string, string[]>>();
    for (let wanted = [...paths]; ;) {
      const missing = new Set(wanted.filter((path) => !this.modules.has(path)));
      if (missing.size === 0) break;
      wanted = [];
      const read = await readFacts(
        this.project,
        [...missing].filter((path) => !this.project.bundles.has(path)),
      );
      for (const path of missing) {
        const facts = read.get(path) ?? factsFromText("");
        const module = new Module(this.modules.size, path, facts);
        this.modules.set(path, module);
        for (const { specifier } of facts.imports)
          wanted.push(...this.project.resolver.resolve(specifier, path));
        const matches = this.#computedImports(module);
        added.set(module, matches);
        wanted.push(...[...matches.values()].flat());
        wanted.push(...this.jsxRuntimeOf(module));
      }
    }
    for (const [module, matches] of added) this.#link(module, matches);
  }

  /** The files behind `jsxImportSource`, where that is a part of the repository. */
  jsxRuntimeOf({ path, facts }: Module): string[] {
    if (!facts.jsx) return [];
    const { tsconfigs, resolver } = this.project;
    const sources = [
      facts.jsx.importSource,
      ...tsconfigs.above(folderOf(path)).map((it) => it.jsxImportSource),
    ];
    const source = sources.find(Boolean);
    return source
      ? ["jsx-runtime", "jsx-dev-runtime"].flatMap((it) => resolver.resolve(`${source}/${it}`, path))
      : [];
  }

  /** The files that each computed import may load, by its pattern. */
  #computedImports({ path, facts }: Module): Map<string, string[]> {
    const patterns = termsOfKind(facts, "modules").map(([, { pattern }]) => pattern);
    return new Map(patterns.map((it) => [it, this.project.patterns.files(it, path)]));
  }

  #link(module: Module, matches: ReadonlyMap<string, string[]>): void {
    const { path, facts } = module;
    const modulesAt = (paths: string[]): Module[] => paths.map((it) => this.modules.get(it)!);
    module.links = facts.imports.map(({ specifier, kind, line }) => ({
      specifier,
      kind,
      line,
      modules:
        specifier === OWN_MODULE ? [module] : modulesAt(this.project.resolver.resolve(specifier, path)),
    }));
    for (const [pattern, paths] of matches) module.matches.set(pattern, modulesAt(paths));
    for (const name of facts.callbacks) this.functionNames.add(name);
    facts.units.forEach(({ key, flags }, index) => {
      if (flags & Flag.usableAsType) this.usableAsTypes.push(module.node(index));
      if (key === undefined) return;
      this.functionNames.add(key);
      this.memberNames.add(key);
    });
    for (const [name] of facts.exports) this.memberNames.add(name);
  }
}
