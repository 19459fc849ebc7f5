import { basename } from "node:path";
import {
  APPROVALS_DIRECTORY,
  changedFiles,
  isRegularFile,
  isSourcePath,
  LOCKFILES,
  type FileChange,
} from "#core";
import type { MeasuredTree } from "../measured-tree.js";
import type { ScenarioRecord } from "../records.js";
import { definingFiles, isScenarioPath } from "../scenario/load.js";
import type { Sources } from "../sources.js";
import type { SourceFile } from "./bodies.js";
import { carryOver, type Difference } from "./carry-over.js";
import { findBrokenSyntax } from "./syntax.js";

/** The records at base of the scenarios that met none of what the patch changed, as they hold for head. */
export async function reusableRecords(base: MeasuredTree, head: MeasuredTree): Promise<ScenarioRecord[]> {
  const difference = await differenceOf(base, head);
  if (!difference) return [];
  const records = [...head.scenarios].flatMap(([name, scenario]) => {
    const isEdited = definingFiles(name, scenario).some((path) => difference.changed.has(path));
    const record = isEdited ? undefined : base.records.get(name);
    return (record && carryOver(record, JSON.stringify(scenario), difference)) ?? [];
  });
  // A syntax error keeps a file from loading, even in a body that never runs.
  const loaded = [...difference.edits].filter(([file]) => records.some(({ ran }) => ran.has(file)));
  const broken = await findBrokenSyntax(new Map(loaded));
  return records.filter(({ ran }) => !broken.some((file) => ran.has(file)));
}

/** `undefined` when the patch changes data, dependencies, the build or the policy, or adds source. */
async function differenceOf(base: MeasuredTree, head: MeasuredTree): Promise<Difference | undefined> {
  if (JSON.stringify(base.setup) !== JSON.stringify(head.setup)) return undefined;
  const { has, roleOf } = head.production;
  const isBystander = (path: string): boolean => {
    if (isScenarioPath(path) || path.startsWith(`${APPROVALS_DIRECTORY}/`)) return true;
    const isManifest = ["package.json", ...LOCKFILES].includes(basename(path));
    const { role } = (head.sources.snapshot.files.has(path) ? head : base).production.roleOf(path);
    return role === "test" && !has(path) && !isManifest;
  };
  const isTraceable = ({ path, before, after }: FileChange): boolean => {
    if (!before || !after) return isRegularFile(before ?? after) && isBystander(path);
    const isCode = has(path) || (isSourcePath(path) && roleOf(path).role === "production");
    return (
      isRegularFile(after) &&
      before.mode === after.mode &&
      (isCode || isBystander(path) || path.endsWith(".md"))
    );
  };
  const changes = changedFiles(base.sources.snapshot, head.sources.snapshot);
  if (!changes.every(isTraceable)) return undefined;

  const edited = changes
    .filter((it) => it.before && it.after && !isBystander(it.path))
    .map(({ path }) => path);
  const [before, after] = await Promise.all([read(base.sources, edited), read(head.sources, edited)]);
  return {
    changed: new Set(changes.map(({ path }) => path)),
    isBystander,
    edits: new Map([...before].map(([path, file]) => [path, { before: file, after: after.get(path)! }])),
    built: { before: await base.builtFiles(), after: await head.builtFiles() },
  };
}

async function read(sources: Sources, paths: readonly string[]): Promise<Map<string, SourceFile>> {
  const [texts, functions] = await Promise.all([sources.textsOf(paths), sources.functionsOf(paths)]);
  return new Map([...texts].map(([path, text]) => [path, { text, functions: functions.get(path)! }]));
}
