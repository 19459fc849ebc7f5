import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import picomatch from "picomatch";
import { z } from "zod";
import { decodeText, isRegularFile, readIfPresent, type Snapshot } from "#core";

const strings = z.record(z.string(), z.string()).catch({});
const globs = z.array(z.string());

/** What the runner needs of a package.json. A broken one is for the package manager to complain about. */
const manifestSchema = z.object({
  name: z
    .string()
    .regex(/^(@[\w-][\w.-]*\/)?[\w-][\w.-]*$/)
    .optional()
    .catch(undefined),
  workspaces: z.union([globs, z.object({ packages: globs }).transform((it) => it.packages)]).catch([]),
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  optionalDependencies: strings,
});

export type Manifest = z.output<typeof manifestSchema>;

function parseManifest(bytes: Uint8Array | undefined): Manifest {
  try {
    return manifestSchema.parse(JSON.parse(decodeText(bytes ?? new Uint8Array())));
  } catch {
    return manifestSchema.parse({});
  }
}

/** The packages of a checkout, by directory. The root is always among them, as ".". */
export function readManifests(snapshot: Snapshot, root: string): Map<string, Manifest> {
  const manifests = new Map([[".", parseManifest(undefined)]]);
  for (const [path, entry] of snapshot.files) {
    if (basename(path) !== "package.json" || !isRegularFile(entry) || path.includes("node_modules/"))
      continue;
    manifests.set(dirname(path), parseManifest(readFileSync(join(root, path))));
  }
  return manifests;
}

/** Each workspace's directory, by its package name. */
export function workspacesOf(manifests: ReadonlyMap<string, Manifest>): Map<string, string> {
  const patterns = manifests
    .get(".")!
    .workspaces.map((glob) => glob.replace(/\/$/, ""))
    .filter(Boolean);
  const ignore = patterns.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const matches = picomatch(
    patterns.filter((glob) => !glob.startsWith("!")),
    { ignore },
  );
  return new Map(
    [...manifests].flatMap(([directory, { name }]) =>
      name && matches(directory) ? [[name, directory]] : [],
    ),
  );
}

export const LOCKFILES: readonly string[] = [
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "bun.lockb",
];

/** Whether the working tree, and each of these trees, all ask for the same packages. */
export async function sameDependencies(workingTree: string, trees: readonly Snapshot[]): Promise<boolean> {
  // Lockfiles that git ignores say nothing about a tree.
  const locks = trees.flatMap(({ files }) =>
    [...files.keys()].filter((it) => LOCKFILES.includes(basename(it))),
  );
  const names = [...new Set(locks), "package.json"];
  const onDisk = await Promise.all(
    names.map(async (name) => [name, await readIfPresent(join(workingTree, name))] as const),
  );
  const versions = [new Map(onDisk), ...(await Promise.all(trees.map((tree) => tree.read(names))))];
  const wishes = versions.map((files) => {
    const { dependencies, devDependencies, optionalDependencies } = parseManifest(files.get("package.json"));
    const texts = names
      .slice(0, -1)
      .map((name) => files.get(name)?.toString("latin1").replaceAll("\r\n", "\n"));
    return JSON.stringify([dependencies, devDependencies, optionalDependencies, texts]);
  });
  return new Set(wishes).size === 1;
}
