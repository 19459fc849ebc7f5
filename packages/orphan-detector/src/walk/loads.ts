import type { Module, Node } from "../program/module.js";
import type { Program } from "../program/program.js";
import { below, isUnder, stemOf } from "../project/paths.js";

/** A glob for one kind of file, such as an ORM takes: it is loaded out of sight. */
const KIND_GLOB = /\*\.(entity|model|migration|subscriber|controller|resolver|route|command|job)s?\W/;
const AUTOLOADER = /autoload|require-?(dir|all)|awilix|typeorm|umzug|routing-controllers/;

/** A file that live code names or scans for. */
export interface Load {
  path: string;
  cause: Node;
}

/** Files that are started or loaded by a path, rather than imported. */
export class Loads {
  readonly #files: Load[] = [];
  #folders: Load[] = [];
  /** The files that load a module by a name that their syntax does not tell. */
  readonly #blind = new Set<Module>();

  constructor(private readonly program: Program) {}

  file(cause: Node, pattern: string): void {
    for (const path of this.program.project.patterns.files(pattern, cause.module.path)) {
      if (path !== cause.module.path) this.#files.push({ path, cause });
    }
  }

  folder(cause: Node, pattern: string): void {
    this.#folders.push({ path: pattern, cause });
  }

  blind({ module }: Node): void {
    this.#blind.add(module);
  }

  /** What has been named since the last call. Folders wait until all else is done, to see what is left in them. */
  take(): Load[] {
    if (this.#files.length > 0) return this.#files.splice(0);
    const loads: Load[] = [];
    this.#folders = this.#folders.filter((folder) => {
      const paths = this.#scanned(folder);
      loads.push(...(paths ?? []).map((path) => ({ path, cause: folder.cause })));
      return paths === undefined;
    });
    return loads;
  }

  /** `undefined` while no live code could load from the folder. */
  #scanned({ path: pattern, cause: { module } }: Load): string[] | undefined {
    const { project, modules } = this.program;
    if (KIND_GLOB.test(pattern)) return project.patterns.files(pattern, module.path);
    const isScanner =
      this.#blind.has(module) ||
      module.links.some((link) => link.modules.some((it) => this.#blind.has(it))) ||
      module.facts.imports.some(({ specifier }) => AUTOLOADER.test(specifier));
    if (!isScanner && this.#blind.size === 0) return undefined;
    const isIdle = (path: string): boolean => !modules.get(path)?.tier;
    return project.patterns.folders(pattern, module.path).flatMap(({ folder, certain }) => {
      if (isUnder(folder, module.path)) return [];
      const inside = project.sources.paths.filter(
        (it) => isUnder(folder, it) && project.roleOf(it) === "production",
      );
      const tops = inside.filter((path) => /^[^/]+(\/index)?$/.test(stemOf(below(folder, path))));
      const plugins = tops.length > 0 ? tops : inside;
      // What marks a folder of plug-ins is that nothing imports most of them.
      const idle = plugins.filter(isIdle);
      if (certain && isScanner) return idle.length > 0 ? idle : inside.filter(isIdle);
      return idle.length * 2 > plugins.length ? plugins : [];
    });
  }
}
