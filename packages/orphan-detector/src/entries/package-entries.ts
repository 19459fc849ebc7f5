import { isRegularFile } from "#core";
import { globMatcher } from "../project/globs.js";
import { objectOf, stringsIn, textOf } from "../project/json.js";
import type { Package } from "../project/packages.js";
import { below, CODE_EXTENSION, isUnder, joinPath, nameOf, stemOf } from "../project/paths.js";
import type { Project } from "../project/project.js";
import { CONVENTIONS } from "./conventions.js";
import type { EntryPoint } from "./entry.js";
import { mentionsIn } from "./mentions.js";

const START = /^(pre|post)?(start|serve|server|prod)([:_-].*)?$/;
const INSTALL = /^(pre|post)?install$/;
const DEVELOPMENT =
  /(^|[:_-])(pre|post)?(test|tests|e2e|lint|format|check|typecheck|bench|benchmark|coverage|clean|docs|release|publish|prepare|pack|version|generate|gen|codegen|eval|build)\w*([:_-]|$)/;
const BUNDLES = /\b(esbuild|tsup|tsdown|rollup|ncc build|bun build|parcel|webpack|pkgroll|microbundle)\b/;
/** Keys that npm or a development tool owns. Under any other, a host lists what it loads. */
const KNOWN_KEY =
  /^(name|version|description|keywords|homepage|bugs|repository|files|main|module|browser|source|types|typings|typesVersions|exports|imports|bin|scripts|sideEffects|publishConfig|workspaces|overrides|resolutions|pnpm|\w*[dD]ependencies\w*|jest|vitest|mocha|ava|c8|nyc|knip|lint-staged|eslintConfig|prettier|xo|typedoc\w*|size-limit|wireit|nx)$/;
const HOSTS = ["electron", "firebase-functions", "@azure/functions", "@google-cloud/functions-framework"];

/** The entry points that one package declares, and the files that only its development scripts run. */
export class PackageEntries {
  readonly entries: EntryPoint[] = [];
  readonly tools: string[] = [];
  /** It has a `bin` or a start script. */
  isApplication = false;

  constructor(
    private readonly project: Project,
    private readonly home: Package,
  ) {
    this.#readBins();
    this.#readScripts();
    this.#readConventions();
    for (const [key, value] of Object.entries(home.manifest)) {
      if (!KNOWN_KEY.test(key)) this.#readHostKey(key, value);
    }
    this.#readExports();
  }

  #add(files: readonly string[], kind: EntryPoint["kind"], reason: string): void {
    for (const file of files) this.entries.push({ file, kind, reason: `${reason} in ${this.home.path}` });
  }

  #at(path: string): string[] {
    const { sources, patterns } = this.project;
    if (!path.includes("*")) return sources.at(joinPath(this.home.folder, path));
    const found = patterns.files(`./${path.replace(/^\.\//, "")}`, this.home.path);
    return found.filter((it) => this.project.roleOf(it) === "production");
  }

  #readBins(): void {
    for (const bin of stringsIn(this.home.manifest.bin)) {
      this.isApplication = true;
      const path = joinPath(this.home.folder, bin);
      const isBare = !nameOf(path).includes(".") && isRegularFile(this.project.snapshot.files.get(path));
      this.#add(isBare ? [path] : this.#at(bin), "program", "bin");
    }
  }

  #readScripts(): void {
    const scripts = new Map(
      Object.entries(objectOf(this.home.manifest.scripts)).map(([name, it]) => [name, textOf(it) ?? ""]),
    );
    const starts = new Set([...scripts.keys()].filter((name) => START.test(name)));
    for (const name of starts) {
      for (const [, next] of scripts.get(name)!.matchAll(/\b(?:run|yarn|pnpm)\s+([\w:-]+)/g)) {
        if (scripts.has(next!) && !DEVELOPMENT.test(next!)) starts.add(next!);
      }
    }
    for (const [name, line] of scripts) {
      const reason = `the script "${name}"`;
      for (const command of line.split(/&&|\|\||;/)) {
        const folder = /\bcd\s+(\S+)/.exec(line)?.[1] ?? ".";
        const named = mentionsIn(command).map(({ path }) =>
          [path, `${folder}/${path}`].map((it) => this.#at(it)),
        );
        const files = named.flatMap((choices) => choices.find((it) => it.length > 0) ?? []);
        if (/\b(node|electron|tsx|bun)( -\S+)* \.\/?(\s|$)/.test(command)) files.push(...this.#at("."));
        const own = files.filter((file) => this.project.roleOf(file) === "production");
        this.tools.push(...files);
        if (BUNDLES.test(command)) this.#add(own, "hosted", reason);
        else if (starts.has(name))
          this.#add(
            files.filter((it) => !/\.config\./.test(it)),
            "program",
            reason,
          );
        else if (INSTALL.test(name) && !this.home.manifest.private) this.#add(files, "program", reason);
        else if (!DEVELOPMENT.test(name)) this.#add(own, "program", reason);
        this.isApplication ||= starts.has(name) && files.length > 0;
      }
    }
  }

  #readConventions(): void {
    const { folder, dependencies, manifest } = this.home;
    const { snapshot, sources, packages } = this.project;
    // A plug-in for a framework has it as a peer, and none of its conventions.
    const uses = (name: string): boolean =>
      dependencies.has(name) && !(name in objectOf(manifest.peerDependencies));
    for (const { name, files, ...signs } of CONVENTIONS) {
      if (
        !signs.dependencies?.some(uses) &&
        !signs.markers?.some((it) => snapshot.files.has(joinPath(folder, it)))
      )
        continue;
      const matches = globMatcher(files);
      for (const file of sources.paths) {
        if (
          !isUnder(folder, file) ||
          !matches(stemOf(below(folder, file))) ||
          packages.around(file) !== this.home
        )
          continue;
        if (!/[._](test|spec|stories)\.|__tests__/.test(file))
          this.entries.push({ file, kind: "hosted", reason: `a convention of ${name}` });
      }
    }
  }

  #readHostKey(key: string, value: unknown): void {
    for (const text of stringsIn(value).filter(
      (it) => /^\.\/|^(src|dist|lib)\//.test(it) || CODE_EXTENSION.test(it),
    )) {
      const paths = /\s/.test(text) ? mentionsIn(text).map(({ path }) => path) : [text];
      for (const path of paths) {
        const files = this.#at(path);
        const found =
          files.length > 0 || /\.\w+$/.test(path) ? files : this.#at(`${path.replace(/\/$/, "")}/*`);
        this.#add(
          found.filter((it) => this.project.roleOf(it) === "production"),
          "hosted",
          `"${key}"`,
        );
      }
    }
  }

  #readExports(): void {
    const { home, project } = this;
    const { manifest } = home;
    const published = { ...manifest, ...objectOf(manifest.publishConfig) };
    const fields = ["exports", "main", "module", "browser", "source"].filter(
      (key) => published[key] !== undefined,
    );
    const isHosted =
      objectOf(manifest.engines).vscode !== undefined || HOSTS.some((it) => home.dependencies.has(it));
    // A private workspace has no users but its siblings.
    if (
      manifest.private &&
      home.isWorkspace &&
      !isHosted &&
      !/(^|\/)(apps|services|functions)\//.test(home.path)
    )
      return;
    const kind = isHosted ? "hosted" : "api";
    const count = this.entries.length;
    for (const key of fields) {
      const targets = stringsIn([manifest[key], published[key]]).filter((it) => !/\.(json|css)$/.test(it));
      this.#add(
        targets.flatMap((it) => this.#at(it)),
        kind,
        key,
      );
    }
    if (fields.length > 0) {
      const subpaths = Object.keys(objectOf(manifest.exports)).filter((it) => /^\.[^*]*$/.test(it));
      for (const subpath of [".", ...subpaths]) {
        if (subpath !== "." || this.entries.length === count)
          this.#add(project.resolver.exportsOf(home, subpath), kind, fields[0]!);
      }
    } else if (count === 0 && project.snapshot.files.has(home.path)) {
      this.#add(this.#at("index.js"), kind, "the default main");
      this.#add(this.#at("server.js"), "program", "the default start script");
    }
  }
}
