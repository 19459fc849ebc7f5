import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { z } from "zod";
import {
  currentBranch,
  decodeText,
  findCommit,
  isRegularFile,
  isSourcePath,
  parseJsonFile,
  parseJsonObject,
  parseShell,
  pathsNamedBy,
  SYMLINK,
  unique,
  type Repository,
} from "#core";
import { findKernelLeaks } from "#fitness-gate";
import { findEntryPoints } from "#orphan-detector";
import { isUnder, readProject, type Project, type Tree } from "#project";
import { isPrompt, mayBePrompt } from "./prompts.js";
import type { ProjectFacts } from "./proposal.js";

const denoTask = z.union([
  z.string(),
  z.object({ command: z.string().default("") }).transform((it) => it.command),
]);
/** A field of the wrong type reads as absent: that is for Deno to report. */
const denoConfigSchema = z.object({
  tasks: z.record(z.string(), denoTask).catch({}),
  exports: z
    .union([
      z.string().transform((it) => [it]),
      z.record(z.string(), z.string()).transform((it) => Object.values(it)),
    ])
    .catch([]),
});

/** @param startFolder Where `init` was started, from the repository's root. */
export async function readProjectFacts(
  repository: Repository,
  tree: Tree,
  startFolder: string,
): Promise<ProjectFacts> {
  const listing = [...tree.snapshot.files].filter(([path]) => !path.split("/").includes("node_modules"));
  const files = listing.filter(([, entry]) => isRegularFile(entry)).map(([path]) => path);
  await requireValidManifest(tree);
  const project = await readProject(tree);
  const { roleOf } = project;
  const isProduct = (path: string): boolean => !["test", "development"].includes(roleOf(path).role);
  const packages = readPackages(project, startFolder, isProduct);
  const candidates = await tree.snapshot.read(files.filter((path) => mayBePrompt(path) && isProduct(path)));
  const prompts = new Map<string, number>();
  for (const [path, bytes] of candidates) {
    if (!isPrompt(path, decodeText(bytes))) continue;
    prompts.set(path, isSourcePath(path) ? (await findKernelLeaks(tree, [path])).length : 0);
  }
  const deno = await readDenoConfig(tree);
  const entries = unique([
    ...(await findEntryPoints(tree)).map(({ file }) => file),
    ...(deno?.paths ?? []).filter((path) => isSourcePath(path) && files.includes(path)),
  ]);
  return {
    branch: await defaultBranch(repository),
    files,
    symlinks: listing.filter(([, { mode }]) => mode === SYMLINK).map(([path]) => path),
    ...packages,
    plugAndPlay: existsSync(join(repository.root, packages.folder, ".pnp.cjs")),
    entries,
    shebangs: await readShebangs(tree, entries),
    denoTasks: deno?.tasks,
    roleOf,
    prompts,
  };
}

async function readShebangs({ snapshot }: Tree, paths: readonly string[]): Promise<Map<string, string>> {
  const lines = [...(await snapshot.read(paths))].map(([path, bytes]) => [
    path,
    /^#!(.*)/.exec(decodeText(bytes))?.[1],
  ]);
  return new Map(lines.filter((it): it is [string, string] => it[1] !== undefined));
}

/** The names of the tasks in the root's deno.json, and the paths that it starts or exports. */
async function readDenoConfig({ snapshot }: Tree): Promise<{ tasks: string[]; paths: string[] } | undefined> {
  const [bytes] = (await snapshot.read(["deno.json", "deno.jsonc"])).values();
  if (!bytes) return undefined;
  const { tasks, exports } = denoConfigSchema.parse(parseJsonObject(decodeText(bytes)) ?? {});
  const started = parseShell(tasks.start ?? "").flatMap(pathsNamedBy);
  return { tasks: Object.keys(tasks), paths: [...started, ...exports.map((it) => posix.normalize(it))] };
}

/** The main package is the innermost around the start folder that is no workspace; else the one nearest the root. */
function readPackages(
  { packages, snapshot }: Project,
  startFolder: string,
  isProduct: (path: string) => boolean,
): Pick<ProjectFacts, "folder" | "packageJson" | "workspaces"> {
  const depth = (path: string): number => path.split("/").length;
  // The project model makes up a root package where there is none, and a package.json may only set `type`.
  const real = packages.all
    .filter((it) => snapshot.files.has(it.path) && packages.around(it.path) === it)
    .filter(({ folder }) => folder === "" || isProduct(`${folder}/index.js`))
    .toSorted((a, b) => depth(a.path) - depth(b.path));
  const roots = real.filter(({ isWorkspace }) => !isWorkspace);
  const main = roots.findLast(({ folder }) => isUnder(folder, startFolder)) ?? roots[0];
  const folder = main?.folder ?? "";
  const workspaces = real.filter((it) => it.isWorkspace && isUnder(folder, it.folder));
  return {
    folder,
    packageJson: main?.json,
    workspaces: workspaces.map(({ folder, json }) => ({ folder, packageJson: json })),
  };
}

/** A syntax error throws, with its line: a policy proposed without the package's scripts would be wrong. */
async function requireValidManifest({ snapshot }: Tree): Promise<void> {
  const bytes = (await snapshot.read(["package.json"])).get("package.json");
  if (bytes) parseJsonFile("package.json", bytes, z.object({}));
}

async function defaultBranch(repository: Repository): Promise<string> {
  const remote = await repository.text(["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"], {
    allow: [1],
  });
  if (remote) return remote.replace("refs/remotes/origin/", "");
  for (const name of ["main", "master"]) if (await findCommit(repository, `refs/heads/${name}`)) return name;
  return (await currentBranch(repository))?.replace("refs/heads/", "") ?? "main";
}
