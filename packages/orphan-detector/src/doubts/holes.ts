// A hole is a local file that live code imports and the tree lacks, such as a generated route table.
import { groupBy, isSourcePath, plural } from "#core";
import {
  findGenerator,
  isVirtual,
  missingTarget,
  wouldBeTracked,
  type EntryPoint,
  type Generator,
} from "#project";
import { Tier, type Module } from "../program/module.js";
import type { Program } from "../program/program.js";
import { nameOfPackage, outermost, rootsAt, type Doubt, type DoubtedCode } from "./doubt.js";

const BUILD_OUTPUT = /(^|\/)(dist|build|out|\.output|\.next|\.svelte-kit|\.open-next)\//;

export interface Hole {
  cause: Required<Doubt["cause"]>;
  /** The missing file's path, without an extension. */
  target: string;
  generator: Generator | undefined;
  /** No tool writes the file, so the import is a mistake and loads nothing. */
  isBroken: boolean;
}

/** The holes that loaded files import, besides those that are `known`. */
export async function findHoles({ project, modules }: Program, known: readonly Hole[]): Promise<Hole[]> {
  const seen = new Set(known.map(({ target }) => target));
  const holes: Hole[] = [];
  let tools: string[] | undefined;
  const isTool = (path: string): boolean => {
    const module = modules.get(path);
    if (project.roleOf(path).role === "development") return isSourcePath(path);
    return module?.tier === Tier.unreached && module.facts.hasSideEffects;
  };
  for (const { path: file, tier, links, facts } of modules.values()) {
    // What looks like an import in a file that was only searched may be a comment or a type.
    if (tier === Tier.unreached || facts.problem || facts.bundled || !isSourcePath(file)) continue;
    for (const { specifier: name, kind, line, modules: found } of links) {
      if (found.length > 0 || kind === "type") continue;
      const target = missingTarget(project, name, file);
      if (target === undefined || seen.has(target) || project.roleOf(file).role === "generated") continue;
      tools ??= project.sources.paths.filter(isTool);
      const generator = await findGenerator(project, { target, importer: file }, tools);
      const isOutput =
        generator !== undefined ||
        project.roleOf(`${target}.js`).role === "generated" ||
        target.endsWith(".gen");
      // A program starts without the file of a lazy import, so nothing need be writing it.
      if (kind === "lazy" && !isOutput) continue;
      const isBroken = !isOutput && !isVirtual(target) && (await wouldBeTracked(project, target));
      seen.add(target);
      holes.push({ cause: { file, line, name }, target, generator, isBroken });
    }
  }
  return holes;
}

/** @param unloadedIn The judged files of a package that nothing has reached. */
export function holeDoubts(
  { project, modules }: Program,
  holes: readonly Hole[],
  entries: readonly EntryPoint[],
  unloadedIn: (folder: string) => Module[],
): DoubtedCode[] {
  const scopeOf = ({ cause }: Hole): string => project.packages.around(cause.file).folder;
  const opening = ({ cause }: Hole): string =>
    `${cause.file} imports ${cause.name}, which is not in the tree.`;
  const fix = 'Generate the file before the check and commit it, or list what it imports under "entries".';
  const explained = holes.flatMap((hole): DoubtedCode[] => {
    if (!hole.generator) return [];
    const { file, entries: imported } = hole.generator;
    const named = imported.map((it) => it.servedFolder ?? `${it.file} ${it.names?.join() ?? "*"}`);
    const message = `${opening(hole)} What it imports was worked out from ${file}.`;
    return [
      {
        doubt: { kind: "missing-import", scope: scopeOf(hole), cause: hole.cause, message, fix },
        key: `generated ${hole.target} ${[...new Set(named)].join()}`,
        // Where entry points are inferred, these are live already.
        roots: () => imported.flatMap((it) => rootsAt(modules.get(it.file)!, it.names)),
      },
    ];
  });
  // A server may import what a framework or a bundler builds, and the entry points of that build are known.
  const isKnownBuild = (hole: Hole): boolean =>
    BUILD_OUTPUT.test(hole.target) &&
    entries.some(
      ({ file, kind }) => kind === "hosted" && project.packages.around(file).folder === scopeOf(hole),
    );
  const unexplained = groupBy(
    holes.filter((hole) => !hole.generator && !hole.isBroken && !isKnownBuild(hole)),
    scopeOf,
  );
  const open = [...unexplained].map(([scope, [first, ...others]]): DoubtedCode => {
    const more = others.length > 0 ? ` So it is with ${plural(others.length, "other import")}.` : "";
    const message = `${opening(first!)}${more} It may import any file of ${nameOfPackage(scope)} that nothing else loads.`;
    return {
      doubt: { kind: "missing-import", scope, cause: first!.cause, message, fix },
      key: `missing-import ${scope}`,
      roots: () => outermost(unloadedIn(scope)).flatMap((it) => rootsAt(it)),
    };
  });
  const broken = holes
    .filter(({ isBroken }) => isBroken)
    .map((hole): DoubtedCode => ({
      doubt: {
        kind: "missing-import",
        scope: hole.cause.file,
        cause: hole.cause,
        message: `${opening(hole)} Git does not ignore that path, so the import is taken for a mistake.`,
        fix: "Correct the import. If a tool writes the file, commit it or list it in .gitignore.",
      },
      key: `broken-import ${hole.target}`,
      roots: () => [],
    }));
  return [...explained, ...open, ...broken];
}
