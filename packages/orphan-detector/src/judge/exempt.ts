import { isComponentPath, isRegularFile, isSourcePath, type FileChange, type Finding } from "#core";
import { exemptionByRole, readProject, type Exemption, type Tree } from "#project";
import { Status } from "../analysis/orphans.js";
import type { Summary } from "../analysis/summary.js";
import { createFinding } from "../rules.js";
import { movedWithDocumentation } from "./documentation.js";

export interface ExemptFiles {
  tree: Tree;
  baseTree: Tree;
  changes: readonly FileChange[];
  before: Summary;
  after: Summary;
  /** The reasons that the walk found. For any other file, its role is the reason. */
  exempt: ReadonlyMap<string, Exemption>;
  /** The old path of each renamed file. */
  renames: ReadonlyMap<string, string>;
}

/** A finding for each source file that a patch adds, moves or edits out of the check's sight. */
export async function exemptFindings({
  tree,
  baseTree,
  changes,
  before,
  after,
  exempt,
  renames,
}: ExemptFiles): Promise<Finding[]> {
  const [wasJudged, isJudged] = [new Map(before.files), new Map(after.files)];
  const wasLive = (path: string): boolean => wasJudged.get(path)?.[0] === String(Status.live);
  const wasLoaded = new Set(before.generated);
  // A base that was not judged tells nothing of what production loaded.
  const isNew = (path: string): boolean =>
    before.files.length > 0 && !wasLoaded.has(renames.get(path) ?? path);
  const loaded = new Set(after.generated.filter(isNew));
  const changed = changes
    .filter((it) => isRegularFile(it.after) && (isSourcePath(it.path) || isComponentPath(it.path)))
    .filter((it) => !isJudged.has(it.path) && (!isRegularFile(it.before) || wasJudged.has(it.path)))
    .map(({ path }) => path);
  const files = [...new Set([...changed, ...loaded])];
  if (files.length === 0) return [];
  const project = await readProject(tree);
  const exempted = new Set(files);
  const moves = new Map([...renames].filter(([to, from]) => exempted.has(to) && wasJudged.has(from)));
  const documentation = await movedWithDocumentation(moves, { tree: baseTree, summary: before }, project);
  return files.map((file) => {
    const { role, reason, isAmongProduction } = exempt.get(file) ?? exemptionByRole(project, file);
    const from = moves.get(file);
    if (from !== undefined && !documentation.has(file)) {
      return createFinding("moved-to-exempt-path", {
        file,
        message: `${from} was production source. Here it is not judged (${role}): ${reason}.`,
        fix: "Keep it where it was and wire it, delete it, or have a person approve the move.",
        evidence: { from, role, reason },
      });
    }
    const circumstance = loaded.has(file)
      ? "Production now loads this file"
      : isAmongProduction
        ? "This file lies among production code"
        : role === "tooling" && wasLive(file) && "Production loaded this file before the patch";
    if (circumstance) {
      return createFinding("exempt-file", {
        file,
        severity: "review",
        message: `${circumstance}, but it is not judged (${role}): ${reason}.`,
        fix: "If it is handwritten production code, give it an ordinary name and place, and wire it. Otherwise have a person approve it.",
        evidence: { role, reason },
      });
    }
    return createFinding("exempt-file", {
      file,
      message: `Not judged (${role}): ${reason}.`,
      fix: "If this is production code, move or rename it, and wire it.",
      evidence: { role, reason },
    });
  });
}
