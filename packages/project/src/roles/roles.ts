import { isJavaScriptPath } from "#core";
import { derive } from "../cache/derive.js";
import type { Layout } from "../layout.js";
import type { Package } from "../packages.js";
import { below, folderOf, isUnder, nameOf, upwards } from "../paths.js";
import type { Tree } from "../tree.js";
import { findJudgeSources } from "./judge.js";
import { folderMarkersOf, TEXT_EVIDENCE, TEXT_MARKERS } from "./markers.js";
import { STORIES, TEST_FILES, type Evidence } from "./name-rules.js";
import {
  hasSourceFolder,
  isPlausible,
  isUnambiguous,
  matchNames,
  roleByName,
  roleOfMatch,
  wordsIn,
  type NameMatch,
} from "./names.js";
import { PRODUCTION, type FileRole } from "./role.js";

interface Decision {
  role: FileRole;
  /** Ambiguous names in the path that nothing has confirmed. What production loads may yet settle them. */
  unconfirmed: readonly NameMatch[];
}

/** The role of each file of a tree: by what builds it, then by its name, where need be with evidence. */
export class Roles {
  readonly #decisions = new Map<string, Decision>();
  readonly #folderMarkers = new Map<string, Set<Evidence>>();
  readonly #skills: string[];
  #textMarkers: ReadonlyMap<string, Evidence[]> = new Map();
  #sourceParents: Set<string> | undefined;

  private constructor(
    private readonly layout: Layout,
    /** The source files of the evaluation that the policy names. */
    readonly judge: ReadonlySet<string>,
  ) {
    this.#skills = layout.paths
      .filter((path) => path.endsWith("/SKILL.md"))
      .map(folderOf)
      .filter((folder) => !layout.packages.at(folder));
  }

  /** Reads the few files whose text can confirm their name. */
  static async read(tree: Tree, layout: Layout): Promise<Roles> {
    const roles = new Roles(layout, await findJudgeSources(tree, layout));
    const wanted = layout.sources.paths
      .filter((path) => roles.#mayNeedEvidence(path))
      .filter((path) => TEXT_EVIDENCE.some((it) => roles.accepts(path, it)));
    roles.#textMarkers = await derive(tree, wanted, TEXT_MARKERS);
    for (const path of wanted) roles.#decisions.delete(path);
    return roles;
  }

  of(path: string): FileRole {
    return this.#decisionOn(path).role;
  }

  unconfirmedNames(path: string): readonly NameMatch[] {
    return this.#decisionOn(path).unconfirmed;
  }

  /** A test or a story among a framework's routes. Stricter than a role, since app/api/test/route.ts is a route. */
  isColocatedTest(path: string): boolean {
    return (
      matchNames(path).some(({ rule }) => rule === TEST_FILES || rule === STORIES) ||
      this.#textMarkers.get(path)?.includes("declares tests") === true
    );
  }

  /** Whether this evidence would confirm an ambiguous name in the path. */
  accepts(path: string, evidence: Evidence): boolean {
    return this.unconfirmedNames(path).some(({ rule }) => rule.needs!.includes(evidence));
  }

  /** Whether a name stands below a source folder of its package, as coverage/ does in src/coverage/. */
  #isInSource({ named }: NameMatch): boolean {
    return hasSourceFolder(below(this.layout.packages.around(named).folder, folderOf(named)));
  }

  /** A quick test that spares most files a full decision. */
  #mayNeedEvidence(path: string): boolean {
    const matches = matchNames(path);
    return matches.length > 0 && !matches.some((it) => isUnambiguous(it) && !it.isFolder);
  }

  #decisionOn(path: string): Decision {
    let decision = this.#decisions.get(path);
    if (!decision) this.#decisions.set(path, (decision = this.#decide(path)));
    return decision;
  }

  #decide(path: string): Decision {
    const { bundles, sources, packages } = this.layout;
    const settled = (role: FileRole["role"], reason: string): Decision => ({
      role: { role, reason },
      unconfirmed: [],
    });
    if (bundles.has(path)) return settled("generated", "a build script writes it");
    if (sources.isBuilt(path)) return settled("generated", "it is compiled from a source file");

    const home = packages.around(path);
    const matches = matchNames(path).filter((it) => !this.#isPackageName(it, home));
    const confirmed = matches.find(
      (match) => isUnambiguous(match) || match.rule.needs!.some((it) => this.#holds(it, match, path)),
    );
    if (confirmed) return { role: roleOfMatch(confirmed), unconfirmed: [] };

    if (this.judge.has(path)) return settled("development", "it is part of the policy's evaluation");
    // An agent is told of a skill's scripts in prose.
    const skill = this.#skills.find((folder) => isUnder(folder, path));
    if (skill !== undefined) return settled("development", `it is part of the skill in ${skill}/`);
    // The Markdown pages of a documentation site import code, and are not read.
    if (home.folder !== "" && home.dependencies.has("vitepress"))
      return settled("development", `${home.folder}/ is a documentation site`);

    const plausible = matches.find((it) => isPlausible(it, this.#isInSource(it)));
    return { role: plausible ? roleOfMatch(plausible) : PRODUCTION, unconfirmed: matches };
  }

  /** A workspace that is shipped is production whatever it is called, as `packages/testing` may be. */
  #isPackageName({ rule, named }: NameMatch, home: Package): boolean {
    if (!home.isWorkspace || !isUnder(named, home.folder)) return false;
    if (rule.role === "generated" && named !== home.folder) return false;
    const isPublished = !home.json.private && named === home.folder && named.includes("/");
    return isPublished || (rule.needs !== undefined && this.#isRuntimeDependency(home));
  }

  #isRuntimeDependency({ name = "" }: Package): boolean {
    return this.layout.packages.all.some(
      ({ json, path }) => Object.hasOwn(json.dependencies, name) && roleByName(path).role === "production",
    );
  }

  #holds(evidence: Evidence, match: NameMatch, path: string): boolean {
    const { packages } = this.layout;
    const { named, isFolder } = match;
    const parent = folderOf(named);
    // Only use can tell whether the private workspace `packages/evals` is a part of the product.
    const isWorkspace = packages.at(named)?.isWorkspace === true;
    switch (evidence) {
      case "top of a package":
        return (
          packages.around(named).folder === parent || (!this.#isInSource(match) && this.#holdsSrc(parent))
        );
      case "outside source folders":
        return !this.#isInSource(match);
      case "holds a package":
      case "holds a licence":
      case "holds a coverage report":
        return isFolder && !isWorkspace && this.#markersIn(named).has(evidence);
      case "holds web assets":
        // A browser cannot run TypeScript or JSX as it is served.
        return isJavaScriptPath(path) && !isWorkspace && this.#markersIn(named).has(evidence);
      case "names a development dependency":
        return this.#isDevelopmentDependency(nameOf(named).split(".")[0]!, parent);
      case "generated header":
      case "licence header":
      case "declares tests":
        return this.#textMarkers.get(path)?.includes(evidence) === true;
      case "is a program":
      case "supports tests":
      case "lies beside tests":
        return false;
    }
  }

  /** A folder with a `src` of its own is laid out as a package, even without a package.json. */
  #holdsSrc(folder: string): boolean {
    this.#sourceParents ??= new Set(
      this.layout.sources.paths.flatMap((path) => /^(.*?)\/src\//s.exec(path)?.[1] ?? []),
    );
    return this.#sourceParents.has(folder);
  }

  #markersIn(folder: string): Set<Evidence> {
    let markers = this.#folderMarkers.get(folder);
    if (!markers) {
      const files = this.layout.paths.filter((path) => isUnder(folder, path));
      this.#folderMarkers.set(folder, (markers = new Set(files.flatMap(folderMarkersOf))));
    }
    return markers;
  }

  /** `drizzle` is found in `drizzle-kit`, and `playwright` in `@playwright/test`. Types are no tool. */
  #isDevelopmentDependency(tool: string, folder: string): boolean {
    const start = `${wordsIn(tool).join(" ")} `;
    return upwards(folder)
      .flatMap((it) => Object.keys(this.layout.packages.at(it)?.json.devDependencies ?? {}))
      .some((name) => !name.startsWith("@types/") && `${wordsIn(name).join(" ")} `.startsWith(start));
  }
}
