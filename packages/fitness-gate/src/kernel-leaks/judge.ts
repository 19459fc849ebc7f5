// The evaluation of the fitness check, as a part of the kernel. It runs production code, since it measures it.
import { posix } from "node:path";
import { decodeText, escapeRegExp, isSourcePath } from "#core";
import { findEntryPoints } from "#orphan-detector";
import { HANDWRITTEN, hasSourceFolder, judgeOf, readProject, readRoles, type Tree } from "#project";
import { kernelMatcher } from "#signed-kernel-guard";

/** What a tree's policy names as its judge. */
export interface JudgeContent {
  files: string[];
  lines: string[];
  /** Also for a path that the tree does not hold, such as one that the build writes. */
  covers: (path: string) => boolean;
}

export async function describeJudge(tree: Tree): Promise<JudgeContent> {
  const { patterns = [], lines = [] } = (await judgeOf(tree)) ?? {};
  if (patterns.length === 0) return { files: [], lines, covers: () => false };
  const [judge, builtIn] = [kernelMatcher(patterns), kernelMatcher([])];
  const { roles } = await readProject(tree);
  const covers = (path: string): boolean =>
    roles.judge.has(path) || (judge.covers(path) && !builtIn.covers(path));
  return { files: [...tree.snapshot.files.keys()].filter(covers), lines, covers };
}

/**
 * Tells what the judge measures from its own helpers. A file beside the judge is a helper whatever the
 * folder is called, unless that is a folder of source code or holds an entry point.
 */
export async function measuredBy(tree: Tree, judge: readonly string[]): Promise<(path: string) => boolean> {
  const roleOf = await readRoles(tree);
  const isProduction = (path: string): boolean => roleOf(path).role === "production";
  const holds = (folder: string, path: string): boolean => path.startsWith(`${folder}/`);
  const { roles, sources } = await readProject(tree);
  const candidates = [...new Set(judge.filter((it) => roles.judge.has(it)).map((it) => posix.dirname(it)))]
    .filter((folder) => !hasSourceFolder(folder))
    .filter((folder) => sources.paths.some((path) => holds(folder, path) && isProduction(path)));
  const entries = candidates.length > 0 ? await findEntryPoints(tree) : [];
  const own = candidates.filter((folder) => !entries.some(({ file }) => holds(folder, file)));
  // Committed build output and vendored code are a part of the product too.
  return (path) =>
    ["production", "generated"].includes(roleOf(path).role) && !own.some((it) => holds(it, path));
}

/**
 * For each of `files`, those of the `others` that it names: in its folder, as a script names its cases, and
 * scripts anywhere. Data in another folder, such as a prompt, may be what is measured.
 */
export async function findMentions(
  { snapshot }: Tree,
  files: readonly string[],
  others: readonly string[],
): Promise<Map<string, string[]>> {
  const mentions = new Map<string, string[]>();
  for (const [file, bytes] of await snapshot.read(files, HANDWRITTEN)) {
    const text = decodeText(bytes);
    const folder = file.slice(0, file.lastIndexOf("/") + 1);
    const names = (spelling: string): boolean =>
      text.includes(spelling) && new RegExp(`(?<![\\w.-])${escapeRegExp(spelling)}(?![\\w.-])`).test(text);
    const isNamed = (path: string): boolean =>
      path.startsWith(folder)
        ? posix.extname(path) !== "" && names(path.slice(folder.length))
        : (isSourcePath(path) || path.endsWith(".sh")) && names(path);
    mentions.set(file, others.filter(isNamed));
  }
  return mentions;
}
