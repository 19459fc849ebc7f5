import { createHash } from "node:crypto";
import { isComponentPath, isSourcePath } from "#source";
import type { EntryPoint } from "../entries/entry.js";
import { isManifest } from "../entries/manifests.js";
import { isInstalled, type Tree } from "../project/project.js";
import { analyse, type Analysis, type Roots } from "./analyse.js";
import { Status, statusOf } from "./orphans.js";

/** What a later run needs of an analysis, as plain data. */
export interface Survey {
  entries: EntryPoint[];
  /** Each judged file, with a digit for each of its units: the unit's `Status`. */
  files: [path: string, statuses: string][];
}

const digests = new WeakMap<Tree["snapshot"], string>();

/** Two trees with one key have one analysis. */
export function keyOf({ snapshot }: Tree, { entries, commands = [], waivers = [] }: Roots): string {
  let digest = digests.get(snapshot);
  if (digest === undefined) {
    const rows: string[] = [];
    for (const [path, entry] of snapshot.files) {
      const matters =
        isSourcePath(path) || isComponentPath(path) || isManifest(path) || /(^|\/)[^./]+$/.test(path);
      if ((matters || entry.mode === "120000") && !isInstalled(path))
        rows.push(`${path}\0${entry.mode}${entry.id}`);
    }
    digests.set(snapshot, (digest = hash(rows.sort().join("\n"))));
  }
  return hash(JSON.stringify([digest, entries, commands, waivers]));
}

const hash = (text: string): string => createHash("sha256").update(text).digest("hex");

export function cachedSurvey(tree: Tree, roots: Roots): Survey | undefined {
  return tree.store.get<Survey>(`survey:${keyOf(tree, roots)}`);
}

export function keepSurvey(tree: Tree, roots: Roots, { entries, judged }: Analysis): Survey {
  const files = judged.map(({ path, nodes }): [string, string] => [
    path,
    nodes.map((node) => (node ? statusOf(node.tier) : Status.dead)).join(""),
  ]);
  return tree.store.set(`survey:${keyOf(tree, roots)}`, { entries, files });
}

export async function surveyOfBaseline(tree: Tree, roots: Roots): Promise<Survey> {
  return cachedSurvey(tree, roots) ?? keepSurvey(tree, roots, await analyse(tree, roots, true));
}
