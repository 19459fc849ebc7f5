import { lstatSync } from "node:fs";
import { join, normalize } from "node:path";
import { z } from "zod";
import { currentBranch, findCommit, parseJsonFile, readIfPresent, type Repository } from "#core";

const manifestSchema = z.object({
  name: z.string().optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
  bin: z
    .union([z.string(), z.record(z.string(), z.string())])
    .optional()
    .catch(undefined),
  main: z.string().optional().catch(undefined),
  exports: z.unknown().optional(),
  scripts: z.record(z.string(), z.string()).catch({}),
  dependencies: z.record(z.string(), z.unknown()).catch({}),
  devDependencies: z.record(z.string(), z.unknown()).catch({}),
});

export type Manifest = z.output<typeof manifestSchema>;

/** What `init` proposes from. */
export interface Project {
  branch: string;
  /** Tracked files, and new ones that are not ignored. */
  files: string[];
  symlinks: string[];
  manifest: Manifest | undefined;
}

export async function readProject(repository: Repository): Promise<Project> {
  const listing = await repository.text(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const found = [...new Set(listing.split("\0"))]
    .filter((path) => path !== "" && !/(^|\/)node_modules(\/|$)/.test(path))
    .map((path) => ({ path, stats: lstatSync(join(repository.root, path), { throwIfNoEntry: false }) }));
  const bytes = await readIfPresent(join(repository.root, "package.json"));
  return {
    branch: await defaultBranch(repository),
    files: found.filter(({ stats }) => stats?.isFile()).map(({ path }) => path),
    symlinks: found.filter(({ stats }) => stats?.isSymbolicLink()).map(({ path }) => path),
    manifest: bytes && parseJsonFile("package.json", bytes, manifestSchema),
  };
}

/** The path from which the project installs the gate, if that is a local tarball, folder or repository. */
export function localGate({ manifest }: Project): string | undefined {
  const source = manifest?.dependencies["fitness-gate"] ?? manifest?.devDependencies["fitness-gate"];
  const [, path] = /^(?:git\+)?file:(?:\/\/)?([^#]+)/.exec(typeof source === "string" ? source : "") ?? [];
  return path && normalize(path);
}

async function defaultBranch(repository: Repository): Promise<string> {
  const remote = await repository.text(["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"], {
    allow: [1],
  });
  if (remote) return remote.replace("refs/remotes/origin/", "");
  for (const name of ["main", "master"]) if (await findCommit(repository, `refs/heads/${name}`)) return name;
  return (await currentBranch(repository))?.replace("refs/heads/", "") ?? "main";
}
