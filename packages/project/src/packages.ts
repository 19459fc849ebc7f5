import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { groupBy, parseJsonObject, toPackageJson, type PackageJson } from "#core";
import { asPackageFields, DENO_FILE } from "./deno.js";
import { globMatcher } from "./globs.js";
import { BrokenManifest, mustBeValid, objectOf, stringsIn, type Json } from "./json.js";
import { below, folderOf, isUnder, joinPath, nameOf, upwards } from "./paths.js";
import { roleByName } from "./roles/names.js";

export interface Package {
  folder: string;
  /** The path of its package.json, or of its deno.json where it has only that. */
  path: string;
  /** The file that declares a field, or one of the `scripts`. A package may have both manifests. */
  declaring: (field: string, script?: string) => string;
  name: string | undefined;
  json: PackageJson;
  /** Every field as it was written. */
  manifest: Json;
  /** A package above it lists it as a workspace. */
  isWorkspace: boolean;
  /** The names of its dependencies, of every kind. */
  dependencies: ReadonlySet<string>;
}

export const PACKAGE_FILE = /(^|\/)(package\.json|pnpm-workspace\.yaml|lerna\.json)$/;
const DEPENDENCY_KEYS = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
] as const;

export class Packages {
  readonly all: Package[];
  readonly #byFolder: Map<string, Package>;
  /** The folders in which a package starts. A package.json that only sets `type` starts none. */
  readonly #homes: Map<string, Package>;
  readonly #byName = new Map<string, Package[]>();

  constructor(texts: ReadonlyMap<string, string>) {
    const paths = [...texts.keys()].filter((path) => nameOf(path) === "package.json" || DENO_FILE.test(path));
    const manifests = paths.sort().flatMap((path) => readManifest(path, texts.get(path)!) ?? []);
    this.all = [...groupBy(manifests, ({ path }) => folderOf(path)).values()].map(packageOf);
    if (this.all.every(({ folder }) => folder !== ""))
      this.all.unshift(packageOf([{ path: "package.json", fields: {} }]));
    this.#byFolder = new Map(this.all.map((it) => [it.folder, it]));
    const isHome = ({ folder, manifest }: Package): boolean =>
      folder === "" || Object.keys(manifest).some((key) => key !== "type");
    this.#homes = new Map(this.all.filter(isHome).map((it) => [it.folder, it]));
    for (const root of this.all) {
      const isMember = globMatcher(workspaceGlobs(root, texts));
      for (const it of this.all) {
        it.isWorkspace ||=
          it !== root && isUnder(root.folder, it.folder) && isMember(below(root.folder, it.folder));
      }
      if (root.name) this.#byName.set(root.name, [...(this.#byName.get(root.name) ?? []), root]);
    }
  }

  at(folder: string): Package | undefined {
    return this.#byFolder.get(folder);
  }

  /** The package that holds a file. */
  around(path: string): Package {
    for (let folder = folderOf(path); ; folder = folderOf(folder)) {
      const found = this.#homes.get(folder);
      if (found) return found;
    }
  }

  /** The package of this repository that a name stands for in `from`. */
  named(name: string, from: Package): Package | undefined {
    const range =
      DEPENDENCY_KEYS.map((key) => from.json[key][name]).find((it) => typeof it === "string") ?? "";
    const linked = /^(?:file|link|portal|workspace):(\.{1,2}\/.*|[\w-]+\/.*)$/.exec(range)?.[1];
    const byPath = linked === undefined ? undefined : this.at(joinPath(from.folder, linked));
    const candidates = (this.#byName.get(name) ?? []).filter(
      (it) => it.isWorkspace || roleByName(it.path).role === "production",
    );
    return byPath ?? (from.name === name ? from : (candidates.find((it) => it.isWorkspace) ?? candidates[0]));
  }

  /** Whether this package, or one above it, depends on a name. */
  dependsOn({ folder }: Package, name: string): boolean {
    return upwards(folder).some((it) => this.at(it)?.dependencies.has(name));
  }
}

interface Manifest {
  path: string;
  fields: Json;
}

function readManifest(path: string, text: string): Manifest | undefined {
  const json = parseJsonObject(text);
  if (!json) {
    if (mustBeValid(path)) throw new BrokenManifest(path, "entry points");
    return undefined;
  }
  if (!DENO_FILE.test(path)) return { path, fields: json };
  const fields = asPackageFields(json);
  return Object.keys(fields).length > 0 ? { path, fields } : undefined;
}

/** @param manifests Those of one folder, sorted, so that package.json comes last and overrides deno.json. */
function packageOf(manifests: readonly Manifest[]): Package {
  const { path, fields } = manifests.at(-1)!;
  const [first] = manifests as [Manifest];
  const merged = { ...first.fields, ...fields };
  if (first.fields.scripts && fields.scripts)
    merged.scripts = { ...objectOf(first.fields.scripts), ...objectOf(fields.scripts) };
  const json = toPackageJson(merged);
  return {
    folder: folderOf(path),
    path,
    declaring: (field, script) =>
      manifests.findLast((it) => (script ?? field) in (script ? objectOf(it.fields[field]) : it.fields))
        ?.path ?? path,
    name: json.name,
    json,
    manifest: merged,
    isWorkspace: false,
    dependencies: new Set(DEPENDENCY_KEYS.flatMap((key) => Object.keys(json[key]))),
  };
}

function workspaceGlobs({ folder, json }: Package, texts: ReadonlyMap<string, string>): string[] {
  const lerna = parseJsonObject(texts.get(joinPath(folder, "lerna.json")) ?? "{}");
  const pnpm = texts.get(joinPath(folder, "pnpm-workspace.yaml"));
  const yaml = pnpm && (createRequire(import.meta.url)("yaml") as typeof Yaml).parseDocument(pnpm).toJS();
  return stringsIn([json.workspaces, lerna?.packages, objectOf(yaml).packages]);
}
