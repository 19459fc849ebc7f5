import { POLICY_PATH } from "#core";
import { derive, HANDWRITTEN, type Derivation } from "../cache/derive.js";
import { globMatcher } from "../globs.js";
import type { Layout } from "../layout.js";
import { declaredJudge, readJudge, type Judge, type JudgeDeclaration } from "../policy.js";
import type { Tree } from "../tree.js";

const DECLARATION: Derivation<JudgeDeclaration | false> = {
  name: "fitness-judge",
  upTo: HANDWRITTEN,
  make: (files) => files.map(({ text }) => declaredJudge(text) ?? false),
};

/** The evaluation that a tree's own policy names, if there is one. */
export async function judgeOf(tree: Tree): Promise<Judge | undefined> {
  const { snapshot } = tree;
  if (!snapshot.files.has(POLICY_PATH)) return undefined;
  const declaration = (await derive(tree, [POLICY_PATH], DECLARATION)).get(POLICY_PATH);
  if (!declaration) return undefined;
  return readJudge(declaration, {
    read: async (path) => (await snapshot.read([path])).get(path),
    list: () => snapshot.files.keys(),
  });
}

/** The judge's source files. Where its command names build output, those that it is built from. */
export async function findJudgeSources(tree: Tree, { sources }: Layout): Promise<Set<string>> {
  const patterns = (await judgeOf(tree))?.patterns.filter((it) => !it.includes("#/")) ?? [];
  if (patterns.length === 0) return new Set();
  const compiled = patterns.flatMap((it) => sources.at(it));
  const globs = [...patterns, ...compiled].flatMap((it) => [it, `${it.replace(/\/$/, "")}/**`]);
  return new Set(sources.paths.filter(globMatcher(globs)));
}
