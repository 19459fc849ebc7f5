import { extname } from "node:path";
import type { Finding } from "#core";
import type { EntryPoint, Project } from "#project";
import { Status } from "../analysis/orphans.js";
import type { ScriptEntry } from "../analysis/scripts.js";
import type { Summary } from "../analysis/summary.js";
import { createFinding } from "../rules.js";

/** The entry points that a patch declares. A new route in a folder that was served before is ordinary work. */
export function addedEntries(head: Summary, base: Summary, renames: ReadonlyMap<string, string>): Finding[] {
  // A project's first entry point hides nothing: without it there was no judging at all.
  if (base.entries.length === 0) return [];
  const entries = withoutScripts(head, hidesNothingNew(base));
  const before = withoutScripts(base, ({ keeps }) => keeps.length === 0);
  const usesOf = (file: string | undefined, kind: string, names: readonly string[] = ["*"]): string[] =>
    names.map((name) => `${kind} ${file} ${name}`);
  const known = new Set(before.flatMap(({ file, kind, names }) => usesOf(file, kind, names)));
  const served = new Set(before.flatMap(({ servedFolder }) => servedFolder ?? []));
  const isKnown = ({ file, kind, names, servedFolder }: EntryPoint): boolean =>
    (servedFolder !== undefined && served.has(servedFolder)) ||
    [file, renames.get(file)].some(
      (path) => known.has(`hosted ${path} *`) || usesOf(path, kind, names).every((it) => known.has(it)),
    );
  return [...new Map(entries.filter((it) => !isKnown(it)).map((it) => [it.file, it])).values()].map(
    ({ file, kind, reason }) =>
      createFinding("entry-added", {
        file,
        message: `The patch makes this file an entry point (${reason}), so all that it reaches counts as live.`,
        fix: "Have a person approve it, or wire the code from an existing entry point.",
        evidence: { kind, reason },
      }),
  );
}

/**
 * A component that nothing loads is an entry point in effect. Where its package had such components
 * before, a framework registers them, and another is ordinary work.
 */
export function addedComponents(
  head: Summary,
  base: Summary,
  renames: ReadonlyMap<string, string>,
  packages: Project["packages"],
): Finding[] {
  if (base.files.length === 0) return [];
  const kindOf = (file: string): string => `${packages.around(file).folder} ${extname(file)}`;
  const known = new Set(base.looseComponents.map(kindOf));
  return head.looseComponents
    .filter((file) => !known.has(kindOf(renames.get(file) ?? file)) && !known.has(kindOf(file)))
    .map((file) =>
      createFinding("entry-added", {
        file,
        message:
          "Nothing imports this component. A framework may register it, so all that it reaches counts as live.",
        fix: "Import it from code that production runs, delete it, or have a person approve it.",
        evidence: { kind: "hosted", reason: "it is a component" },
      }),
    );
}

function withoutScripts(
  { entries, scriptEntries }: Summary,
  test: (it: ScriptEntry) => boolean,
): EntryPoint[] {
  const files = new Set(scriptEntries.filter(test).map(({ file }) => file));
  return entries.filter(({ file, kind }) => kind !== "program" || !files.has(file));
}

/** A script hides nothing until production code is live through scripts alone, so that patch is the one to review. */
function hidesNothingNew({ files, scriptEntries }: Summary): (script: ScriptEntry) => boolean {
  const kept = new Set(scriptEntries.flatMap(({ keeps }) => keeps));
  const helpers = new Set(scriptEntries.flatMap(({ loads }) => loads));
  const statuses = new Map(files);
  const wasProduction = (path: string): boolean =>
    statuses.get(path)?.[0] === String(Status.live) && !helpers.has(path);
  return ({ keeps, loads }) => keeps.every((it) => kept.has(it)) && !loads.some(wasProduction);
}
