// The last word on what is production code, once a walk has shown what production loads.
import { isComponentPath } from "#core";
import type { Package } from "../packages.js";
import { isUnder } from "../paths.js";
import type { Project } from "../project.js";
import { confirmNames } from "./ambiguous.js";
import { findTooling } from "./tooling.js";
import { topFolderOf, type Exemption, type FileUsage } from "./usage.js";

export interface ExemptionOptions {
  /** The files that package scripts and tools' manifests name. */
  tools: ReadonlySet<string>;
  /** With inferred entry points, a package that has none cannot be judged. */
  areEntriesInferred: boolean;
}

export interface Exemptions {
  /** Each of the given files that is not judged. */
  files: Map<string, Exemption>;
  /** The package.json of each package whose entry points are unknown. */
  unjudgedPackages: string[];
}

/**
 * The files whose only claim to a role is an ambiguous name, and that lie in a folder from which
 * production loads, as server/coverage/x.js does beside server/main.js. They are taken for production.
 */
export function filesAmongProduction(project: Project, needed: readonly string[]): string[] {
  const folders = new Set(needed.map((path) => topFolderOf(project, path)));
  return project.sources.paths.filter(
    (path) => project.roles.unconfirmedNames(path).length > 0 && folders.has(topFolderOf(project, path)),
  );
}

/** Why a file is not judged, where no walk has read it. */
export function exemptionByRole({ roleOf }: Project, path: string): Exemption {
  const { role, reason } = roleOf(path);
  return role === "production" ? { role: "unjudged", reason: "no entry point was found" } : { role, reason };
}

/** `files` must hold what production needs, the files of role `production`, and `filesAmongProduction`. */
export async function findExemptions(
  project: Project,
  files: readonly FileUsage[],
  { tools, areEntriesInferred }: ExemptionOptions,
): Promise<Exemptions> {
  const neededPaths = files.filter(({ isNeeded }) => isNeeded).map(({ path }) => path);
  const amongProduction = new Set(filesAmongProduction(project, neededPaths));
  const neededFolders = new Set(neededPaths.map((path) => topFolderOf(project, path)));
  const exempt = new Map<string, Exemption>();
  for (const file of files) {
    const exemption = file.isBundle
      ? bundleExemption(project, file, neededFolders)
      : exemptionOf(project, file, amongProduction.has(file.path));
    if (exemption) exempt.set(file.path, exemption);
  }

  const needed = files.filter(({ path, isNeeded }) => isNeeded && isHandwritten(exempt.get(path)));
  const unused = (): FileUsage[] => files.filter(({ path, isLoaded }) => !isLoaded && !exempt.has(path));
  const productionFolders = new Set(needed.map(({ path }) => topFolderOf(project, path)));
  const onlyPassedOn = files.filter(
    (it) =>
      it.isLoaded && !exempt.has(it.path) && project.roles.accepts(it.path, "supports tests") && !it.isUsed,
  );
  const [tooling, named] = await Promise.all([
    findTooling(project, unused(), productionFolders, tools),
    confirmNames(project, [...unused(), ...onlyPassedOn], needed, tools),
  ]);
  for (const [path, exemption] of [...tooling, ...named]) exempt.set(path, exemption);

  const usedPackages = new Set(needed.map(({ path }) => project.packages.around(path)));
  const unjudgedPackages = new Set<string>();
  const isInSourceOfAnother = ({ folder, isWorkspace }: Package): boolean =>
    !isWorkspace &&
    [...productionFolders].some((it) => it !== folder && !project.packages.at(it) && isUnder(it, folder));
  for (const { path } of unused()) {
    const home = project.packages.around(path);
    if (usedPackages.has(home)) continue;
    if (isDevelopmentPackage(project, home)) {
      exempt.set(path, { role: "development", reason: `its package, ${home.name}, is only a devDependency` });
    } else if (areEntriesInferred && home.folder !== "" && !offersExports(project, home)) {
      exempt.set(path, {
        role: "unjudged",
        reason: `no entry point of ${home.path} was found`,
        ...(isInSourceOfAnother(home) && { isAmongProduction: true }),
      });
      unjudgedPackages.add(home.path);
    }
  }
  return { files: exempt, unjudgedPackages: [...unjudgedPackages] };
}

/** Anyone can copy a bundler's first line, so among production code the path has to agree with the text. */
function bundleExemption(
  project: Project,
  { path }: FileUsage,
  neededFolders: ReadonlySet<string>,
): Exemption {
  const isAmongProduction =
    project.roleOf(path).role === "production" &&
    !project.roles.accepts(path, "generated header") &&
    neededFolders.has(topFolderOf(project, path));
  const reason = "its text shows that a bundler wrote it";
  return { role: "generated", reason, ...(isAmongProduction && { isAmongProduction }) };
}

/** What production loads is production wherever it sits, unless nobody edits it here. */
function exemptionOf(project: Project, file: FileUsage, isAmongProduction: boolean): Exemption | undefined {
  // Anyone can write the header, so it does not excuse a file that nothing loads.
  if (file.saysGenerated && file.isLoaded)
    return { role: "generated", reason: "its header says that a tool wrote it" };
  if (isComponentPath(file.path))
    return { role: "unjudged", reason: "it is a component, which is not parsed" };
  const { role, reason } = project.roleOf(file.path);
  if (role === "production" || isAmongProduction) return undefined;
  return role === "generated" || !file.isUsed ? { role, reason } : undefined;
}

function isHandwritten(exemption: Exemption | undefined): boolean {
  return exemption?.role !== "generated" && exemption?.role !== "unjudged";
}

function offersExports({ resolver }: Project, home: Package): boolean {
  const { exports, main } = home.manifest;
  return (
    home.isWorkspace &&
    (exports !== undefined || (main !== undefined && resolver.exportsOf(home, ".").length > 0))
  );
}

/** Its siblings list it among their `devDependencies` alone. */
function isDevelopmentPackage({ packages }: Project, { name = "" }: Package): boolean {
  const users = packages.all.filter(({ dependencies }) => dependencies.has(name));
  return users.length > 0 && users.every(({ json }) => Object.hasOwn(json.devDependencies, name));
}
