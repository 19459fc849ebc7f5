import { GateError, isComponentPath } from "#core";
import {
  givenEntries,
  inferEntries,
  readProject,
  type Entries,
  type EntryPoint,
  type MissingEntry,
  type Tree,
  isToolFolder,
  topFolderOf,
} from "#project";
import { Flag } from "#source";
import { rootsAt, type DoubtedCode } from "../doubts/doubt.js";
import { walkDoubts } from "../doubts/find.js";
import { findHoles, type Hole } from "../doubts/holes.js";
import { declarationsOf, exportNamed } from "../program/exports.js";
import { Tier, type Module, type Node } from "../program/module.js";
import { Program } from "../program/program.js";
import type { Evaluator } from "../walk/evaluate.js";
import { Walk } from "../walk/walk.js";
import { entriesWithPrograms } from "./programs.js";
import { EMPTY_SCOPE, findScope, type Scope } from "./scope.js";
import { walkScripts, type ScriptEntry } from "./scripts.js";

/** Staged work. What only it reaches is still an orphan, and carries its `name` as `evidence.waiver`. */
export interface WaivedPlace {
  name: string;
  file: string;
  symbol?: string | undefined;
}

export interface Roots {
  /** Globs of the entry points. They are inferred when left out. */
  entries?: readonly string[] | undefined;
  /** Shell commands that start the program. Inference reads them as it does start scripts. */
  commands?: readonly string[] | undefined;
  waivers?: readonly WaivedPlace[] | undefined;
}

export interface Analysis extends Scope {
  program: Program;
  evaluator: Evaluator;
  entries: EntryPoint[];
  scriptEntries: ScriptEntry[];
  missing: MissingEntry[];
  waivers: readonly WaivedPlace[];
  /** The one at each index has the tier `Tier.doubted + index`. */
  doubts: readonly DoubtedCode[];
}

/** Walks a tree from its entry points. Where it is `isBaseline` they may be lacking, and then none of it is judged. */
export async function analyse(tree: Tree, roots: Roots, isBaseline = false): Promise<Analysis> {
  const project = await readProject(tree);
  const production = project.sources.paths.filter((path) => project.roleOf(path).role === "production");
  const given = roots.entries && givenEntries(project, roots.entries, isBaseline);
  const inferred = await inferEntries(project, roots.commands);
  const program = new Program(project);
  await program.load([...production, ...(given ?? inferred.entries).map(({ file }) => file)]);
  const entries = given ?? entriesWithPrograms(program, inferred);
  const { waivers = [] } = roots;
  const walk = new Walk(program);
  const analysis = {
    program,
    evaluator: walk.evaluator,
    entries,
    scriptEntries: [] as ScriptEntry[],
    missing: given ? [] : inferred.missing,
    waivers,
    doubts: [],
  };
  if (entries.length === 0) {
    if (isBaseline || production.length === 0) return { ...analysis, ...EMPTY_SCOPE };
    throw noEntryError(inferred.missing[0]);
  }

  const components = production.filter(isComponentPath);
  analysis.scriptEntries = await walkFromEntries(walk, program, entries, components, inferred);
  const holes = await walkPastHoles(walk, program, given ? undefined : entries);
  for (const [index, waiver] of waivers.entries()) {
    const nodes = nodesAt(program, waiver).map((node) => ({ node, open: true }));
    await walk.from(nodes, Tier.waived + index);
  }

  // A start script that the given entry points leave out is an orphan, not a tool.
  const replaced = new Set(given ? inferred.entries.map(({ file }) => file) : []);
  const tools = new Set([...inferred.tools].filter((file) => !replaced.has(file)));
  const namedByScripts = inferred.namedByScripts.filter(({ file }) => !replaced.has(file));
  const scope = await findScope(program, { tools, areEntriesInferred: !given });
  if (scope.judged.length > 0 || isBaseline) {
    const doubts = await walkDoubts({
      program,
      walk,
      scope,
      holes,
      inferred: { ...inferred, tools, namedByScripts },
      inferredEntries: given ? undefined : entries,
    });
    return { ...analysis, ...scope, doubts };
  }
  throw new GateError(
    `The entry points, such as ${entries[0]!.file}, lead only to built or generated code, which is not judged.`,
    'Run this where the source is. If it is here, set "outDir" and "rootDir" in a tsconfig, or pass --entry.',
  );
}

/** An application is walked before its published exports, so that what only they reach can be told apart. */
async function walkFromEntries(
  walk: Walk,
  program: Program,
  entries: readonly EntryPoint[],
  components: readonly string[],
  { isApplication, mains }: Entries,
): Promise<ScriptEntry[]> {
  const { modules, project } = program;
  const { packages } = project;
  const rootOf = (file: string, open: boolean): { node: Node; open: boolean } => ({
    node: modules.get(file)!.node(0),
    open,
  });
  // A start script may name a library's own index, which does nothing when it is run.
  const isIdle = ({ file }: EntryPoint): boolean =>
    !runsCode(modules.get(file)!) && entries.some((it) => it.kind === "api" && it.file === file);
  const starts = entries.filter(
    ({ file, kind }) => kind !== "api" && project.roleOf(file).role !== "development",
  );
  const isLibrary = starts.length > 0 && starts.every(isIdle);
  const isPublished = ({ kind }: EntryPoint): boolean => kind === "api" && isApplication && !isLibrary;
  const published = entries.filter(isPublished);
  for (const { file } of published) walk.published.add(modules.get(file)!);
  for (const { file, kind } of entries) if (kind === "hosted") walk.published.delete(modules.get(file)!);

  const isScript = ({ file, kind, isInPage }: EntryPoint): boolean =>
    kind === "program" &&
    !isInPage &&
    (project.roleOf(file).role === "development" ||
      (isToolFolder(topFolderOf(project, file)) && !mains.has(file)));
  const programs = entries
    .filter((it) => !isPublished(it) && !isScript(it))
    .map(({ file, kind, isInPage }) => ({
      ...rootOf(file, kind !== "program"),
      isInPage,
    }));
  const served = entries
    .filter(({ isServed }) => isServed)
    .flatMap(({ file }) => exportNamed(modules.get(file)!, "default"))
    .flatMap(({ module, term }) => declarationsOf(module, term))
    .map((node) => ({ node, open: true }));
  // Frameworks register components out of sight, so each one counts as used.
  await walk.from([...programs, ...served, ...components.map((path) => rootOf(path, false))], Tier.live);
  const scriptEntries = await walkScripts(walk, program, entries.filter(isScript));

  // A package that no application loads is a plain library, even beside one.
  const loaded = [...modules.values()].filter(({ tier }) => tier === Tier.live);
  const used = new Set(loaded.map(({ path }) => packages.around(path)));
  const libraries = published.filter(({ file }) => !used.has(packages.around(file)));
  for (const { file } of libraries) walk.published.delete(modules.get(file)!);
  await walk.from(
    libraries.map(({ file }) => rootOf(file, true)),
    Tier.live,
  );
  await walk.from(
    published.map(({ file }) => rootOf(file, true)),
    Tier.api,
  );
  return scriptEntries;
}

function runsCode({ facts }: Module): boolean {
  return facts.runnable || facts.hasSideEffects || facts.units.some(({ flags }) => flags & Flag.runsOnLoad);
}

/** Finds the holes. Where entry points are inferred, what a hole's generator names is added to them, and walked. */
async function walkPastHoles(
  walk: Walk,
  program: Program,
  entries: EntryPoint[] | undefined,
): Promise<Hole[]> {
  const holes: Hole[] = [];
  for (;;) {
    const found = await findHoles(program, holes);
    holes.push(...found);
    const generated = found.flatMap(({ generator }) => generator?.entries ?? []);
    await program.load(generated.map(({ file }) => file));
    if (!entries || generated.length === 0) return holes;
    const hosted = new Set(entries.filter(({ kind }) => kind === "hosted").map(({ file }) => file));
    entries.push(...generated.filter(({ file }) => !hosted.has(file)));
    await walk.from(
      generated.flatMap(({ file, names }) => rootsAt(program.modules.get(file)!, names)),
      Tier.live,
    );
  }
}

function noEntryError(missing: MissingEntry | undefined): GateError {
  const cause = missing ? ` ${missing.file} names ${missing.target}, but no source file builds it.` : "";
  return new GateError(
    `No entry point was found, so there is nothing to walk from.${cause}`,
    'Give package.json a "bin", "main", "exports" or start script, list "entries" in the policy, or pass --entry.',
  );
}

/** The units that a place names: a file's top level, or its declarations of that name. */
export function nodesAt({ modules }: Program, { file, symbol }: Omit<WaivedPlace, "name">): Node[] {
  const module = modules.get(file);
  if (!module || symbol === undefined) return module ? [module.node(0)] : [];
  return module.facts.units.flatMap((unit, index) => (unit.symbol === symbol ? [module.node(index)] : []));
}
