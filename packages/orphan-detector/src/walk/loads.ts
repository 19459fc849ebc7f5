import { hasSourceExtension, withoutSourceExtension } from "#core";
import { below, isUnder } from "#project";
import { usesOfKind } from "#source";
import { exportNamed } from "../program/exports.js";
import type { Module, Node } from "../program/module.js";
import type { Program } from "../program/program.js";
import type { Path } from "./values.js";

/** A glob such as `*.entity.ts`, which is given to an ORM or a framework that loads the files itself. */
const KIND_GLOB = /\*\.(entity|model|migration|subscriber|controller|resolver|route|command|job)s?\W/;
/** Packages that load the files or folders that they are given. */
const AUTOLOADER =
  /autoload|require-?(dir|all)|awilix|typeorm|umzug|routing-controllers|piscina|tinypool|workerpool|jiti/;

const STARTS_PROGRAMS = /^(node:)?(child_process|worker_threads|cluster|execa)$/;

/** A file that live code names or scans for. */
export interface Load {
  path: string;
  cause: Node;
  /** Whether any of its exports may be used. Otherwise it only runs, and gives its default export. */
  usesExports: boolean;
  /** The export that it gives in place of its default one. */
  name?: string;
}

/** Files that are started or loaded by a path, rather than imported. */
export class Loads {
  readonly #files: Load[] = [];
  /** Files of other packages. One that nothing imports may be named to be copied or bundled, and is then shipped whole. */
  readonly #elsewhere: Pick<Load, "path" | "cause">[] = [];
  #folders: { pattern: string; cause: Node }[] = [];
  readonly #handedOver = new Map<Path, Node>();
  /** Some live code loads a module by a name that its syntax does not tell. */
  hasDynamicLoad = false;
  readonly #loadsDynamically = new Map<Module, boolean>();

  constructor(private readonly program: Program) {}

  file(cause: Node, pattern: string): void {
    const { project, modules } = this.program;
    // A bare name is more often listed, as a file to protect or to look for, than loaded.
    const isRelative = /^[./*#]/.test(pattern);
    for (const path of project.patterns.files(pattern, cause.module.path)) {
      if (path === cause.module.path || (!isRelative && /\.config\./.test(path))) continue;
      const facts = modules.get(path)?.facts;
      const isProgram =
        facts?.runnable ||
        (facts?.hasSideEffects &&
          [facts, cause.module.facts].some(({ imports }) =>
            imports.some(({ specifier }) => STARTS_PROGRAMS.test(specifier)),
          ));
      const usesExports = this.#isScanner(cause.module) || (isRelative && !isProgram);
      const isElsewhere = project.packages.around(path) !== project.packages.around(cause.module.path);
      if (isElsewhere && !usesExports && !isProgram) this.#elsewhere.push({ path, cause });
      else this.#files.push({ path, cause, usesExports });
    }
  }

  folder(cause: Node, pattern: string): void {
    // A wrapper around `import()` may be given a file without its extension, as in `importModule("./sync")`.
    if (pattern.startsWith(".") && this.#isScanner(cause.module)) {
      const paths = this.program.project.resolver.resolve(pattern, cause.module.path);
      for (const path of paths)
        if (path !== cause.module.path) this.#files.push({ path, cause, usesExports: true });
    }
    this.#folders.push({ pattern, cause });
  }

  /** `src/jobs.run` names the export `run` of src/jobs.ts, if there is one. */
  handler(cause: Node, text: string): void {
    const { project, modules, memberNames } = this.program;
    const dot = text.lastIndexOf(".");
    const name = text.slice(dot + 1);
    if (!memberNames.has(name)) return;
    for (const path of project.patterns.files(text.slice(0, dot), cause.module.path)) {
      const module = modules.get(path);
      if (module && exportNamed(module, name).length > 0)
        this.#files.push({ path, cause, usesExports: false, name });
    }
  }

  /** The path gets to a package, which may load what it names and call what that exports. */
  handOver(path: Path, cause: Node = path.module.node(0)): void {
    this.#handedOver.set(path, cause);
  }

  /** What has been named since the last call. Folders wait until all else is done, to see what is left in them. */
  take(): Load[] {
    if (this.#files.length > 0) return this.#files.splice(0);
    if (this.#elsewhere.length > 0)
      return this.#elsewhere
        .splice(0)
        .map((it) => ({ ...it, usesExports: !this.program.modules.get(it.path)?.tier }));
    const loads: Load[] = [...this.#handedOver].flatMap(([given, cause]) =>
      this.#loadedByPackage(given).map((path) => ({ path, cause, usesExports: true })),
    );
    this.#handedOver.clear();
    this.#folders = this.#folders.filter(({ pattern, cause }) => {
      const paths = this.#scanned(pattern, cause.module);
      for (const path of paths ?? [])
        loads.push({ path, cause, usesExports: !this.program.modules.get(path)?.tier });
      // A folder that gave new files is scanned again, since its subfolders may hold more that are not loaded.
      return paths === undefined || paths.some((path) => !this.program.modules.get(path)?.tier);
    });
    return loads;
  }

  /** A file, a folder's index, the matches of a glob, or the files of a folder of plug-ins. */
  #loadedByPackage({ pattern, module }: Path): string[] {
    const { patterns, sources, roleOf } = this.program.project;
    const mayLoad = (path: string): boolean =>
      path !== module.path &&
      roleOf(path).role === "production" &&
      !this.program.modules.get(path)?.facts.runnable;
    const name = pattern.slice(pattern.lastIndexOf("/") + 1);
    // `*.entity.ts` picks files of one kind. `*.ts` and a bare folder take whatever is there.
    const picksFiles = /\*[._-]?\w+[.{]/.test(name) || (hasSourceExtension(name) && !name.includes("*"));
    if (picksFiles) return patterns.files(pattern, module.path).filter(mayLoad);
    // Where the path's start is unknown, as that of `process.cwd()` is, the rest must fit one folder only.
    const folders = patterns.folders(pattern, module.path);
    return (folders.length === 1 ? folders : []).flatMap(({ folder }) => {
      // A package that gets all of the source is there to watch, lint or serve it.
      if (isUnder(folder, module.path) || /(^|\/)src$/.test(folder)) return [];
      const named = name.includes("*") ? patterns.files(pattern, module.path) : sources.at(folder);
      if (name.includes("*") || named.length > 0) return named.filter(mayLoad);
      const inside = sources.under(folder).filter(mayLoad);
      return this.#arePlugins(inside) ? inside : [];
    });
  }

  /** What marks a folder of plug-ins is that most of them are not imported. */
  #arePlugins(paths: readonly string[]): boolean {
    const isImported = (path: string): boolean => {
      const top = this.program.modules.get(path)?.nodes[0];
      return top?.cause?.module.links.some((link) => link.modules.includes(top.module)) ?? false;
    };
    return paths.filter(isImported).length * 2 < paths.length;
  }

  /** Whether a file, or one that it imports, loads modules by computed names. */
  #isScanner(module: Module): boolean {
    const loadsDynamically = (it: Module): boolean => {
      if (!this.#loadsDynamically.has(it))
        this.#loadsDynamically.set(it, usesOfKind(it.facts, it.facts.units, "dynamicLoad").length > 0);
      return this.#loadsDynamically.get(it)!;
    };
    return (
      loadsDynamically(module) ||
      module.links.some(
        ({ specifier, modules }) => AUTOLOADER.test(specifier) || modules.some(loadsDynamically),
      )
    );
  }

  /** The plug-ins in the folders that a pattern names; `undefined` while no live code could load them. */
  #scanned(pattern: string, module: Module): string[] | undefined {
    const { project, modules } = this.program;
    if (KIND_GLOB.test(pattern)) return project.patterns.files(pattern, module.path);
    const folders = project.patterns
      .folders(pattern, module.path)
      .filter(({ folder }) => !isUnder(folder, module.path));
    if (folders.length === 0) return [];
    const isScanner = this.#isScanner(module);
    if (!isScanner && !this.hasDynamicLoad) return undefined;
    const isUnloaded = (path: string): boolean => !modules.get(path)?.tier;
    return folders.flatMap(({ folder, certain }) => {
      const inside = project.sources.under(folder).filter((it) => project.roleOf(it).role === "production");
      const plugins = inside.filter((path) =>
        /^[^/]+(\/index)?$/.test(withoutSourceExtension(below(folder, path))),
      );
      if (certain && isScanner) return plugins.some(isUnloaded) ? plugins : inside.filter(isUnloaded);
      return this.#arePlugins(plugins) ? plugins : [];
    });
  }
}
