// Paths that code builds at run time, with `*` for each part that its syntax does not tell.
import { withoutSourceExtension } from "#core";
import { globMatcher } from "./globs.js";
import type { Packages } from "./packages.js";
import { addTo, below, folderOf, isUnder, joinPath, nameOf, upwards } from "./paths.js";
import type { Resolver } from "./resolver.js";
import { isToolConfig, roleByName } from "./roles/names.js";
import type { Sources } from "./sources.js";

const RELATIVE = /^\.\.?(\/|$)/;
/** The ends of `a.{ts,js}`, `a{.ts,.js}`, `a.@(ts|js)`, `a.[tj]s` and `a.*`. */
const CHOICE_OF_EXTENSIONS = /(\.\{[\w,]+\}|\{\.[\w,.]+\}|\.[@+]?\([\w|]+\)s?|\.\[\w+\]s|\.\*)$/;
/** A file name that more files share than this does not say which of them is meant. */
const MAX_FILES_OF_ONE_NAME = 3;

export class Patterns {
  #byName: Map<string, string[]> | undefined;
  #folders: Map<string, string[]> | undefined;

  constructor(
    private readonly sources: Sources,
    private readonly packages: Packages,
    private readonly resolver: Resolver,
  ) {}

  /** The source files that a path in the file `from` may name. */
  files(pattern: string, from: string): string[] {
    const tail = knownTail(pattern);
    if (pattern.includes("node_modules/")) return [];
    if (!/[a-z]/i.test(withoutSourceExtension(tail)) && !RELATIVE.test(pattern)) return [];
    for (const candidate of this.#candidates(pattern, from)) {
      const found = candidate.includes("*") ? this.matching(candidate, from) : this.sources.at(candidate);
      if (found.length > 0) return found;
    }
    if (tail.includes("*")) return [];
    // What `require.resolve` is given is a specifier.
    const resolved = /^[./*]/.test(pattern) ? [] : this.resolver.resolve(pattern, from);
    if (resolved.length > 0) return resolved;
    // An absolute path starts where the code is deployed, as in /app/src/job.ts.
    const tails = pattern.startsWith("/")
      ? [tail, tail.replace(/^.*?\/(?=[^/]+\/[^/]+$)/, ""), nameOf(tail)]
      : [tail];
    return tails.map((it) => this.#endingIn(it, from)).find((found) => found.length > 0) ?? [];
  }

  /** The folders of source files that a path may name. One is `certain` when the path says where it starts. */
  folders(pattern: string, from: string): { folder: string; certain: boolean }[] {
    const path = pattern.replace(/(\/[^/]*\*[^/]*)+$/, "");
    const tail = knownTail(path);
    if (!/[a-z]/i.test(tail) || tail.includes("*")) return [];
    this.#folders ??= byName(new Set([...new Set(this.sources.paths.map(folderOf))].flatMap(upwards)));
    const sameName = this.#folders.get(nameOf(tail)) ?? [];
    const candidates = this.#candidates(path, from).flatMap((it) => [...this.sources.origins(it), it]);
    const exact = candidates.find((it) => sameName.includes(it));
    if (exact !== undefined && !path.startsWith("*")) return [{ folder: exact, certain: true }];
    const { folder: home } = this.packages.around(from);
    const found = sameName.filter(
      (it) => it === exact || (isUnder(home, it) && `/${it}`.endsWith(`/${tail}`)),
    );
    return found.map((folder) => ({ folder, certain: false }));
  }

  /** A path may start at an alias, at its file, at its package or at the root. */
  #candidates(pattern: string, from: string): string[] {
    const aliased = /^[@~$#]/.test(pattern) ? this.resolver.pathsBehind(pattern, from) : [];
    if (aliased.length > 0) return aliased;
    const starts = [folderOf(from), this.packages.around(from).folder, ""];
    const path = RELATIVE.test(pattern) ? pattern : knownTail(pattern);
    // An unknown start and a common name could be any file's neighbour.
    if (path !== pattern && withoutSourceExtension(path) === "index") return [];
    // A bare file name with an unknown start, or a path of unknown parts alone, would fit anywhere.
    const isOpen = /^[./]*\*([^/]*|[./*]*\.\w+)$/.test(path);
    return [...new Set(starts.map((start) => joinPath(start, path)))].slice(0, isOpen ? 1 : 3);
  }

  /** The source files that a pattern from the root matches. */
  matching(pattern: string, from: string): string[] {
    if (/\.(json|md|ya?ml|txt|css|html|node|wasm)$/.test(pattern)) return [];
    const origins = this.sources.origins(pattern);
    // A folder such as lib/ is build output only if it holds no source of its own.
    const isOutput =
      /(^|\/)dist\//.test(pattern) ||
      this.sources.under(folderOf(pattern)).some((it) => this.sources.isBuilt(it));
    for (const candidate of isOutput ? [...origins, pattern] : [pattern, ...origins]) {
      const start = folderOf(candidate.slice(0, candidate.search(/[*{]/) + 1));
      const rest = withoutSourceExtension(below(start, candidate))
        .replace(CHOICE_OF_EXTENSIONS, "")
        .replace(/[()[\]]/g, "\\$&");
      // An unknown part may span folders, but not so as to take in all that lies around the file itself.
      const deep = isUnder(start, from) ? [] : [`**/${rest}`];
      const matches = globMatcher([rest, `${rest}/index`, ...deep]);
      const isForTools = (path: string): boolean =>
        roleByName(below(start, path)).role === "test" || (isToolConfig(path) && !rest.includes("config"));
      const found = this.sources
        .under(start)
        .filter(
          (path) => path !== from && matches(withoutSourceExtension(below(start, path))) && !isForTools(path),
        );
      if (found.length > 0) return found;
    }
    return [];
  }

  #endingIn(tail: string, from: string): string[] {
    this.#byName ??= byName(
      this.sources.paths.filter((it) => roleByName(it).role === "production" && !this.sources.isBuilt(it)),
    );
    const stem = withoutSourceExtension(tail).replace(/^(.*\/)?(dist|build|out|lib)\//, "");
    if (stem === "index") return [];
    const all = (this.#byName.get(nameOf(stem)) ?? []).filter((path) =>
      `/${withoutSourceExtension(path)}`.endsWith(`/${stem}`),
    );
    const near = all.filter((path) => this.packages.around(path) === this.packages.around(from));
    const found = near.length > 0 ? near : all;
    return found.length > MAX_FILES_OF_ONE_NAME ? [] : found;
  }
}

/** What follows the unknown or relative start of a path. */
function knownTail(pattern: string): string {
  return pattern.replace(/^((\*+|\.\.?|file)?\/)+/, "").replace(/^\*(?=\w+\/)/, "");
}

function byName(paths: Iterable<string>): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const path of paths) addTo(index, nameOf(withoutSourceExtension(path)), path);
  return index;
}
