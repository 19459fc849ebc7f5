import { PACKAGE_MANAGERS, shellWord, type PackageJson, type PackageManager } from "#core";
import { below, joinPath } from "#project";
import type { ProjectFacts, ProjectPackage, ProposedCommands } from "./proposal.js";
import { denoCommands, runtimeFor, runtimeOfPackage } from "./propose-runtime.js";

/** The one that package.json names, else the one whose lockfile is there, else npm. */
export function choosePackageManager(
  { packageManager }: PackageJson,
  exists: (file: string) => boolean,
): PackageManager {
  return (
    PACKAGE_MANAGERS.find(({ name }) => packageManager?.startsWith(`${name}@`)) ??
    PACKAGE_MANAGERS.find(({ lockfiles }) => lockfiles.some(exists)) ??
    PACKAGE_MANAGERS.find(({ name }) => name === "npm")!
  );
}

/** Reads them from package.json's fields and scripts, and from which lockfile there is. */
export function proposeCommands(project: ProjectFacts): ProposedCommands {
  const { packageJson, folder, workspaces, files } = project;
  if (!packageJson || project.denoTasks?.includes("start")) return denoCommands(project);
  const exists = (file: string): boolean => files.includes(joinPath(folder, file));
  const manager = choosePackageManager(packageJson, exists);
  const { scripts, dependencies, devDependencies } = packageJson;
  const needsInstall =
    workspaces.length > 0 || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  const install = manager.lockfiles.some(exists)
    ? manager.install
    : needsInstall && `${manager.name} install`;
  const builds = builtPackages(project).map((it) => inFolder(it.folder, `${manager.name} run build`));
  // `npm init` writes a test script that only fails.
  const hasTests = scripts.test && !scripts.test.includes("no test specified");
  return {
    install: install ? inFolder(folder, install) : undefined,
    build: builds.length > 1 ? builds.map((line) => `(${line})`).join(" && ") : builds[0],
    commands: startCommands(project, packageJson, manager),
    test: hasTests ? inFolder(folder, `${manager.name} run test`) : undefined,
  };
}

/** The packages whose `build` script is proposed: the main one, else its workspaces, each after those that it needs. */
export function builtPackages({ packageJson, folder, workspaces }: ProjectFacts): ProjectPackage[] {
  if (packageJson?.scripts.build) return [{ folder, packageJson }];
  const seen = new Set<ProjectPackage>();
  const withNeeded = (it: ProjectPackage): ProjectPackage[] => {
    if (seen.has(it)) return [];
    seen.add(it);
    const needed = { ...it.packageJson.dependencies, ...it.packageJson.devDependencies };
    const first = workspaces.filter(({ packageJson: { name = "" } }) => Object.hasOwn(needed, name));
    return [...first.flatMap(withNeeded), it];
  };
  return workspaces.flatMap(withNeeded).filter((it) => it.packageJson.scripts.build);
}

/** The programs of the package and its workspaces, else its `start` script, else the package as a library. */
function startCommands(
  project: ProjectFacts,
  packageJson: PackageJson,
  manager: PackageManager,
): ProposedCommands["commands"] {
  const { folder, workspaces, plugAndPlay } = project;
  const { name, scripts, main, fields } = packageJson;
  const bins = [{ folder, packageJson }, ...workspaces].flatMap((it) =>
    Object.entries(it.packageJson.bin).map(([name, path]) => [name, joinPath(it.folder, path)] as const),
  );
  // Two names for one file are one command.
  const programs = bins.filter(([, path], at) => bins.findIndex(([, other]) => other === path) === at);
  const start = (path: string): string =>
    plugAndPlay
      ? inFolder(folder, `yarn node ${shellWord(below(folder, path))}`)
      : `${runtimeFor(path, project, packageJson)} ${shellWord(path)}`;
  if (programs.length === 1) return { cli: start(programs[0]![1]) };
  if (programs.length > 1) return Object.fromEntries(programs.map(([name, path]) => [name, start(path)]));
  const script = manager.name === "bun" ? "bun run --silent start" : "npm start --silent --";
  if (scripts.start) return { cli: inFolder(folder, plugAndPlay ? "yarn start" : script) };
  // A package can import itself by name only through `exports`, and only from its own folder.
  const library = fields.exports && name && !folder ? name : main && `./${joinPath(folder, main)}`;
  const run = runtimeOfPackage(main ?? "", project, packageJson);
  return library ? { library: { library, ...(run !== "node" && { run }) } } : undefined;
}

/** The policy's commands start at the repository's root. */
function inFolder(folder: string, line: string): string {
  return folder ? `cd ${shellWord(folder)} && ${line}` : line;
}
