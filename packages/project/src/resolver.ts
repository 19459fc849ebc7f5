import { isBuiltin } from "node:module";
import {
  exports as resolveExports,
  imports as resolveImports,
  type Package as Manifest,
} from "resolve.exports";
import type { BundlerAliases } from "./aliases.js";
import { objectOf, stringsIn, textOf } from "./json.js";
import type { Package, Packages } from "./packages.js";
import { folderOf, joinPath, upwards } from "./paths.js";
import type { Sources } from "./sources.js";
import type { Tsconfigs } from "./tsconfigs.js";

const PACKAGE_NAME = /^((?:@[^/]+\/)?[^/]+)(.*)$/s;
/** Where frameworks let `@/` and `~/` start. */
const CUSTOMARY_ROOTS = ["src/", "", "app/"];

/** Turns specifiers into source files, from the snapshot alone: no build and no node_modules. */
export class Resolver {
  readonly #byFolder = new Map<string, Map<string, string[]>>();
  readonly #declared = new Map<string, string[]>();

  constructor(
    private readonly sources: Sources,
    private readonly packages: Packages,
    private readonly tsconfigs: Tsconfigs,
    private readonly aliases: BundlerAliases,
  ) {}

  /** Several files where conditions or platforms choose one; none for code outside the repository. */
  resolve(specifier: string, from: string): string[] {
    const folder = folderOf(from);
    let known = this.#byFolder.get(folder);
    if (!known) this.#byFolder.set(folder, (known = new Map()));
    let found = known.get(specifier);
    if (!found) known.set(specifier, (found = this.#find(specifier.replace(/(?<=.)\?.*$/s, ""), from)));
    return found;
  }

  /** The files behind a subpath of a package, such as `.` or `./tools`. */
  exportsOf(home: Package, subpath: string): string[] {
    const declared = this.#declaredExports(home, subpath);
    return [...new Set(declared.length > 0 ? declared : this.#undeclaredExports(home, subpath))];
  }

  /** What the package's `exports` field gives for a subpath. */
  #declaredExports(home: Package, subpath: string): string[] {
    const key = `${home.folder}\0${subpath}`;
    let found = this.#declared.get(key);
    if (!found)
      this.#declared.set(key, (found = this.#filesAt(home, underEachCondition(home, "exports", subpath))));
    return found;
  }

  #filesAt({ folder }: Package, targets: readonly string[]): string[] {
    return targets.flatMap((it) => this.sources.at(joinPath(folder, it)));
  }

  #find(specifier: string, from: string): string[] {
    if (/^\.\.?(\/|$)/.test(specifier)) return this.sources.at(joinPath(folderOf(from), specifier));
    if (specifier === "" || specifier.startsWith("node:")) return [];
    const home = this.packages.around(from);
    const aliased = this.#aliased(specifier, from);
    if (aliased.length > 0) return [...new Set([...aliased, ...this.#exportedBySibling(specifier, home)])];
    if (isBuiltin(specifier)) return [];
    const found = specifier.startsWith("#")
      ? underEachCondition(home, "imports", specifier).flatMap((target) =>
          target.startsWith(".")
            ? this.sources.at(joinPath(home.folder, target))
            : this.#inPackage(target, home),
        )
      : this.#inPackage(specifier, home);
    return found.length > 0 ? [...new Set(found)] : this.#guessAlias(specifier, home);
  }

  /** The paths that a pattern such as `@/pages/*.ts` may stand for, by a declared alias or by a customary one. */
  pathsBehind(pattern: string, from: string): string[] {
    const { folder } = this.packages.around(from);
    const rest = /^(?:@@?|~~?)\/(.*)/.exec(pattern)?.[1];
    const customary = rest === undefined ? [] : CUSTOMARY_ROOTS.map((it) => joinPath(folder, it + rest));
    return [...this.aliasTargets(pattern, from), ...customary];
  }

  /** The paths that tsconfigs and bundlers' aliases make of a specifier, in the order in which they are tried. */
  aliasTargets(specifier: string, from: string): string[] {
    return [...this.#tsconfigTargets(specifier, from), ...this.#bundlerTargets(specifier, from).flat()];
  }

  /** Two builds may give one alias two targets, as for Node and for the browser, while tsconfig names only one. */
  #aliased(specifier: string, from: string): string[] {
    const filesAt = (target: string): string[] => this.sources.at(target);
    const typed = this.#tsconfigTargets(specifier, from).find((it) => filesAt(it).length > 0);
    const bundled = this.#bundlerTargets(specifier, from).find((all) =>
      all.some((it) => filesAt(it).length > 0),
    );
    return [...new Set([...(typed === undefined ? [] : [typed]), ...(bundled ?? [])].flatMap(filesAt))];
  }

  /** One list for each folder above a file, the nearest first. */
  #bundlerTargets(specifier: string, from: string): string[][] {
    return (this.aliases.size === 0 ? [] : upwards(folderOf(from))).map((folder) =>
      substitute(this.aliases.get(folder) ?? {}, specifier).map((it) => joinPath("", it)),
    );
  }

  #tsconfigTargets(specifier: string, from: string): string[] {
    return this.tsconfigs
      .above(folderOf(from))
      .flatMap(({ aliases, baseUrl, folder }) => [
        ...(aliases ? substitute(aliases.paths, specifier) : []).map((it) =>
          it.startsWith("${configDir}")
            ? joinPath(folder, it.slice(12))
            : joinPath(baseUrl ?? aliases!.folder, it),
        ),
        ...(baseUrl === undefined ? [] : [joinPath(baseUrl, specifier)]),
      ]);
  }

  /** An alias for a sibling package may serve only the compiler. Node goes by that package's `exports`. */
  #exportedBySibling(specifier: string, from: Package): string[] {
    const [, name = "", rest = ""] = PACKAGE_NAME.exec(specifier) ?? [];
    const home = from.dependencies.has(name) ? this.packages.named(name, from) : undefined;
    return home ? this.#declaredExports(home, `.${rest}`) : [];
  }

  #inPackage(specifier: string, from: Package): string[] {
    const [, name = "", rest = ""] = PACKAGE_NAME.exec(specifier) ?? [];
    const home = this.packages.named(name, from);
    return home ? this.exportsOf(home, `.${rest}`) : [];
  }

  #undeclaredExports(home: Package, subpath: string): string[] {
    const { main, module, browser, source } = home.manifest;
    const whole = subpath === ".";
    const choices = [
      whole ? stringsIn([main, module, textOf(browser), source]) : [subpath],
      // A bundler's output need not be named like its source.
      [`src/${whole ? "index" : subpath}`],
      whole ? ["index"] : [],
    ];
    return choices.map((targets) => this.#filesAt(home, targets)).find((files) => files.length > 0) ?? [];
  }

  /** An alias that a framework defines, such as `@/` or `$lib/`. No dependency has that name. */
  #guessAlias(specifier: string, home: Package): string[] {
    if (
      this.packages.dependsOn(home, PACKAGE_NAME.exec(specifier)?.[1] ?? "") ||
      !/^[@~$#/]|\//.test(specifier)
    )
      return [];
    const rest = specifier.replace(/^[@~$#]*\/?/, "");
    const guesses = CUSTOMARY_ROOTS.map((it) => this.sources.at(joinPath(home.folder, it + rest)));
    return guesses.find((files) => files.length > 0) ?? [];
  }
}

/** The targets of the most specific pattern in `paths` that matches. */
function substitute(paths: Record<string, unknown>, specifier: string): string[] {
  if (Object.hasOwn(paths, specifier)) return stringsIn(paths[specifier]);
  let best: { head: string; targets: string[] } | undefined;
  for (const pattern in paths) {
    const [head = "", tail] = pattern.split("*");
    if (tail === undefined || !specifier.startsWith(head) || !specifier.endsWith(tail)) continue;
    if (best && best.head.length >= head.length) continue;
    const middle = specifier.slice(head.length, specifier.length - tail.length);
    best = { head, targets: stringsIn(paths[pattern]).map((it) => it.replace("*", () => middle)) };
  }
  return best?.targets ?? [];
}

/** Any condition may hold for some user, so each one's target counts. */
function underEachCondition(
  { manifest, name = "" }: Package,
  field: "exports" | "imports",
  subpath: string,
): string[] {
  if (manifest[field] === undefined) return [];
  const resolve = field === "exports" ? resolveExports : resolveImports;
  return [undefined, ...new Set(conditionsIn(manifest[field]))].flatMap((condition) =>
    ["import", "require"].flatMap((format) => {
      const conditions = condition === undefined ? [format] : [format, condition];
      try {
        return stringsIn(resolve({ ...manifest, name } as Manifest, subpath, { unsafe: true, conditions }));
      } catch {
        // The package does not offer this subpath under these conditions.
        return [];
      }
    }),
  );
}

function conditionsIn(value: unknown): string[] {
  return Object.entries(objectOf(value)).flatMap(([key, inner]) => [
    ...(/^[.#]/.test(key) ? [] : [key]),
    ...conditionsIn(inner),
  ]);
}
