import { isRegularFile, type Snapshot } from "#core";
import { roleOfPath, type PathRole } from "#source";
import { derive } from "../cache/derive.js";
import type { Store } from "../cache/store.js";
import { findBundles } from "./outputs.js";
import { PACKAGE_FILE, Packages, type Package } from "./packages.js";
import { below, folderOf, isUnder } from "./paths.js";
import { Patterns } from "./patterns.js";
import { Resolver } from "./resolver.js";
import { Sources } from "./sources.js";
import { TSCONFIG_FILE, Tsconfigs } from "./tsconfigs.js";

/** A tree to analyse, and where to keep what is learnt of its files. */
export interface Tree {
  readonly snapshot: Snapshot;
  readonly store: Store;
}

/** Nobody edits `generated` code, which takes in build output and vendored copies. */
export type Role = PathRole | "generated";

const INSTALLED = /(^|\/)node_modules\//;
const GENERATED =
  /(^|\/)(dist|vendor(ed)?|third[_-]party|_*generated_*|coverage)\/|[._-](min|bundle|generated|gen|pb)\.[^/.]+$/;
/** Outside `src`, these hold what is served, copied or given to other tools. */
const ASSETS = /^(?!src\/)(.*\/)?(public|static|assets|templates?|\.[^/]+)\/|(^|\/)(public|static)\/.*\.js$/;

/** The layout of a tree: its packages, its source files and how they name each other. */
export class Project implements Tree {
  readonly snapshot: Snapshot;
  readonly store: Store;
  readonly packages: Packages;
  readonly tsconfigs: Tsconfigs;
  readonly sources: Sources;
  readonly resolver: Resolver;
  readonly patterns: Patterns;
  /** Folders with a SKILL.md. An agent is told of their scripts in prose. */
  readonly #skills: string[];
  readonly #roles = new Map<string, Role>();

  constructor(
    tree: Tree,
    /** The regular files. */
    readonly paths: readonly string[],
    manifests: ReadonlyMap<string, string>,
    links: ReadonlyMap<string, string>,
    readonly bundles: ReadonlySet<string>,
  ) {
    this.snapshot = tree.snapshot;
    this.store = tree.store;
    this.#skills = paths
      .filter((path) => path.endsWith("/SKILL.md"))
      .map(folderOf)
      .filter((it) => !manifests.has(`${it}/package.json`));
    this.packages = new Packages(manifests);
    this.tsconfigs = new Tsconfigs(manifests, this.packages);
    this.sources = new Sources(paths, links, this.packages, this.tsconfigs);
    this.resolver = new Resolver(this.sources, this.packages, this.tsconfigs);
    this.patterns = new Patterns(this.sources, this.packages);
  }

  /** What a file's place suggests. Whatever production loads is production, wherever it sits. */
  roleOf(path: string): Role {
    let role = this.#roles.get(path);
    if (!role) this.#roles.set(path, (role = this.#findRole(path)));
    return role;
  }

  #findRole(path: string): Role {
    if (GENERATED.test(path) || this.bundles.has(path) || this.sources.isBuilt(path)) return "generated";
    const home = this.packages.around(path);
    const inner = below(home.folder, path);
    const role = roleOfPath(isShipped(home) ? inner : path);
    const isAsset =
      this.#skills.some((folder) => isUnder(folder, path)) ||
      ASSETS.test(inner) ||
      (!home.isWorkspace && ASSETS.test(home.path));
    return role === "production" && isAsset ? "development" : role;
  }
}

/** A published workspace is production whatever its own folder is called, as `packages/testing` is. */
function isShipped({ isWorkspace, manifest, folder }: Package): boolean {
  return isWorkspace && !manifest.private && roleOfPath(folder) === "production" && folder.includes("/");
}

export function isInstalled(path: string): boolean {
  return INSTALLED.test(path);
}

export async function readProject(tree: Tree): Promise<Project> {
  const paths: string[] = [];
  const linkPaths: string[] = [];
  for (const [path, entry] of tree.snapshot.files) {
    if (isInstalled(path)) continue;
    if (isRegularFile(entry)) paths.push(path);
    else if (entry.mode === "120000") linkPaths.push(path);
  }
  paths.sort();
  const manifests = paths.filter((path) => PACKAGE_FILE.test(path) || TSCONFIG_FILE.test(path));
  const texts = await derive(tree, [...manifests, ...linkPaths], {
    name: "text",
    make: (files) => files.map((it) => it.text),
  });
  const pick = (some: string[]): Map<string, string> => new Map(some.map((path) => [path, texts.get(path)!]));
  return new Project(tree, paths, pick(manifests), pick(linkPaths.sort()), await findBundles(tree, paths));
}
