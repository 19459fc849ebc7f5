import type { Module, Node } from "../program/module.js";
import { declarationsOf, exportNamed } from "../program/exports.js";
import type { Root } from "../walk/walk.js";

/** Something that the analysis cannot see past. docs/orphans.md says what follows from each kind. */
export interface Doubt {
  kind:
    | "missing-import"
    | "unknown-host"
    | "unknown-glob"
    | "listed-module"
    | "submodule"
    | "mostly-roots"
    | "installer"
    | "tooling"
    | "standalone-program"
    | "registration";
  /** The file or folder that it bears on. The root is "". */
  scope: string;
  /** Where it comes from. `name` is the specifier, the glob, the package or the function. */
  cause: { file: string; line?: number; name?: string };
  message: string;
  fix: string;
}

export interface DoubtedCode {
  doubt: Doubt;
  /** Equal in two trees that have the same doubt. A patch creates the doubts whose key its base lacks. */
  key: string;
  /** What may be used out of sight. It is asked for once the doubts before this one have been walked. */
  roots: () => Root[];
}

/** Loading a file and using these exports of it, or any. */
export function rootsAt(module: Module, names?: readonly string[]): Root[] {
  const found = names?.map((name) =>
    exportNamed(module, name).flatMap((it) => declarationsOf(it.module, it.term)),
  );
  const top = module.node(0);
  if (!found || found.some((nodes) => nodes.length === 0)) return [{ node: top, open: true }];
  return [{ node: top, open: false }, ...found.flat().map((node: Node) => ({ node, open: true }))];
}

/**
 * The files that something out of sight would load: those that no other of them imports. The rest is
 * reached from these as far as it is used, so its dead code is still found.
 */
export function outermost(modules: readonly Module[]): Module[] {
  const targetsOf = (module: Module): Module[] =>
    module.links.flatMap((it) => (it.kind === "type" ? [] : it.modules)).filter((it) => it !== module);
  const imported = new Set(modules.flatMap(targetsOf));
  const heads = modules.filter((it) => !imported.has(it));
  const covered = new Set(heads);
  for (const module of covered) for (const next of targetsOf(module)) covered.add(next);
  // What is left over is imported only from within a cycle.
  return [...heads, ...modules.filter((it) => !covered.has(it))];
}

export function nameOfPackage(folder: string): string {
  return folder === "" ? "the root package" : `${folder}/`;
}
