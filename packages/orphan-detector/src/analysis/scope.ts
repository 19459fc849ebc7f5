// Tells the project model what the walk found, and learns from it which files are judged.
import {
  filesAmongProduction,
  findExemptions,
  type Exemption,
  type ExemptionOptions,
  type FileUsage,
} from "#project";
import { Tier, type Module } from "../program/module.js";
import type { Program } from "../program/program.js";

export interface Scope {
  /** Sorted by path. */
  judged: Module[];
  /** The files that were read and are not judged. */
  exempt: ReadonlyMap<string, Exemption>;
  /** The package.json of each package whose entry points are unknown. */
  unjudgedPackages: string[];
}

export const EMPTY_SCOPE: Scope = { judged: [], exempt: new Map(), unjudgedPackages: [] };

export async function findScope(program: Program, options: ExemptionOptions): Promise<Scope> {
  const needed = [...program.modules.values()].filter(isNeeded).map(({ path }) => path);
  await program.load(filesAmongProduction(program.project, needed));
  const modules = [...program.modules.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const { files, unjudgedPackages } = await findExemptions(program.project, modules.map(usageOf), options);
  return { judged: modules.filter(({ path }) => !files.has(path)), exempt: files, unjudgedPackages };
}

function isNeeded({ neededAt }: Module): boolean {
  return neededAt !== Tier.unreached;
}

/** A barrel has loaded it, and nothing of it is used. */
function isOnlyPassedOn(module: Module): boolean {
  const { facts, nodes } = module;
  const loader = nodes[0]?.cause?.module;
  const isIdle =
    !facts.hasSideEffects && facts.units.every(({ symbol }, at) => symbol === "" || !nodes[at]?.tier);
  return isIdle && loader !== undefined && reexportsOf(loader).includes(module);
}

function reexportsOf(module: Module): Module[] {
  const { exports, stars } = module.facts;
  const named = exports
    .map(([, term]) => module.decode(term))
    .flatMap((it) => ("import" in it ? it.import : []));
  return [...stars, ...named].flatMap((index) => module.links[index]!.modules);
}

function usageOf(module: Module): FileUsage {
  const { path, facts, links, tier } = module;
  return {
    path,
    isLoaded: tier !== Tier.unreached,
    get isUsed() {
      return tier !== Tier.unreached && !isOnlyPassedOn(module);
    },
    isNeeded: isNeeded(module),
    saysGenerated: facts.generated === true,
    isBundle: facts.bundled === true,
    hasSideEffects: facts.hasSideEffects,
    isProgram: module.isProgram,
    specifiers: facts.imports.map(({ specifier }) => specifier),
    imports: links.flatMap(({ modules }) => modules.map((it) => it.path)),
    get reexports() {
      return reexportsOf(module).map((it) => it.path);
    },
  };
}
