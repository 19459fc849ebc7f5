import { posix } from "node:path";
import { isSourcePath } from "#core";
import type { Judge } from "#fitness";
import { resolveImports } from "#orphan-detector";
import { judgeOf, readRoles, type Tree } from "#project";
import { joinMatchers, kernelMatcher, type KernelMatcher } from "#signed-kernel-guard";
import { describeJudge, findMentions, measuredBy } from "./judge.js";

/** An unprotected file that runs as the kernel. */
export interface KernelLeak {
  file: string;
  /** The shortest chain of imports to it, from a kernel file to the one that imports it. */
  through: string[];
}

export interface KernelImports {
  leaks: KernelLeak[];
  /** For each source file that runs as the kernel, the files behind each of its specifiers. */
  targets: Map<string, Map<string, string[]>>;
  /** Whether the fitness judge measures a file, which is then no leak of its. */
  isMeasured: (path: string) => boolean;
}

/** The leaks that these `kernel` patterns leave in a tree. */
export async function findKernelLeaks(tree: Tree, patterns: readonly string[]): Promise<KernelLeak[]> {
  return (await followKernelImports(tree, await kernelOf(tree, patterns))).leaks;
}

/** What these `kernel` patterns protect, together with the tree's fitness judge. */
export async function kernelOf(tree: Tree, patterns: readonly string[]): Promise<KernelMatcher> {
  return joinMatchers(kernelMatcher(patterns), kernelMatcher((await judgeOf(tree))?.patterns ?? []));
}

export async function followKernelImports(tree: Tree, kernel: KernelMatcher): Promise<KernelImports> {
  const roleOf = await readRoles(tree);
  const paths = [...tree.snapshot.files.keys()];
  const judge = await followJudge(tree, (await describeJudge(tree)).files, kernel);
  // A protected test imports what it tests, and the judge what it measures. Neither makes that part of the kernel.
  const isRoot = (path: string): boolean =>
    isSourcePath(path) && kernel.covers(path) && roleOf(path).role !== "test" && !judge.chains.has(path);
  const own = await follow(tree, paths.filter(isRoot));
  const chains = new Map([...judge.chains, ...own.chains]);
  const leaks = [...chains].flatMap(([file, through]) => (kernel.covers(file) ? [] : [{ file, through }]));
  return { leaks, targets: new Map([...judge.targets, ...own.targets]), isMeasured: judge.isMeasured };
}

/** The judge's commands, its files with its helpers and its data, and the specifiers that they import. */
export async function reachOfJudge(tree: Tree): Promise<Judge> {
  const judge = await describeJudge(tree);
  const { chains, targets } = await followJudge(tree, judge.files, await kernelOf(tree, []));
  const specifiers = [...targets.values()].flatMap((it) => [...it.keys()]);
  return { ...judge, files: [...chains.keys()], specifiers };
}

interface Reached extends Pick<KernelImports, "targets"> {
  /** For each file, the shortest chain of files that leads to it. */
  chains: Map<string, string[]>;
}

/** The judge with its helpers and its data, as far as the code that it measures. */
async function followJudge(
  tree: Tree,
  files: string[],
  kernel: KernelMatcher,
): Promise<Reached & Pick<KernelImports, "isMeasured">> {
  if (files.length === 0) return { ...(await follow(tree, [])), isMeasured: () => false };
  const isMeasured = await measuredBy(tree, files);
  const helpers = [...tree.snapshot.files.keys()].filter((path) => !isMeasured(path) && !kernel.covers(path));
  const named: Route["named"] = (level) => findMentions(tree, level, helpers);
  return { ...(await follow(tree, files, { endsAt: isMeasured, named })), isMeasured };
}

/** Among `targets`, it stands for any file that the judge measures. Those may move, but may not replace a package. */
const MEASURED = "the code that is measured";

interface Route {
  endsAt?: (path: string) => boolean;
  /** What each of these files uses without importing it. */
  named?: (files: readonly string[]) => Promise<Map<string, string[]>>;
}

async function follow(tree: Tree, roots: string[], { endsAt, named }: Route = {}): Promise<Reached> {
  const chains = new Map<string, string[]>(roots.map((path) => [path, []]));
  const targets: Reached["targets"] = new Map();
  for (let level = roots; level.length > 0;) {
    const uses = [...((await named?.(level)) ?? [])];
    for (const [importer, imports] of await resolveImports(tree, level)) {
      const loaded = imports
        .filter(({ kind }) => kind !== "type")
        .map(({ specifier, files }): [string, string[]] => [
          specifier,
          [...files, ...namedOutright(tree, importer, specifier)].map((it) => (endsAt?.(it) ? MEASURED : it)),
        ]);
      targets.set(importer, new Map(loaded));
      uses.push([importer, loaded.flatMap(([, files]) => files).filter((it) => it !== MEASURED)]);
    }
    level = [];
    for (const [user, files] of uses) {
      for (const file of files) {
        if (chains.has(file)) continue;
        chains.set(file, [...chains.get(user)!, user]);
        level.push(file);
      }
    }
  }
  return { chains, targets };
}

/** The resolver gives source. An import can also name data, a link, or build output that is committed. */
function namedOutright({ snapshot }: Tree, importer: string, specifier: string): string[] {
  if (!/^\.\.?\//.test(specifier)) return [];
  const path = posix.join(posix.dirname(importer), specifier.replace(/\?.*$/s, ""));
  return [path, `${path}.json`].filter((it) => snapshot.files.has(it));
}
