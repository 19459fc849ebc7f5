// Gathers the doubts about a tree, and marks the code that each of them may keep in use.
import { groupBy } from "#core";
import type { Entries, EntryPoint } from "#project";
import type { Scope } from "../analysis/scope.js";
import { Tier, type Module } from "../program/module.js";
import type { Program } from "../program/program.js";
import type { Walk } from "../walk/walk.js";
import type { DoubtedCode } from "./doubt.js";
import { holeDoubts, type Hole } from "./holes.js";
import { listedDoubts, namedFolderDoubts } from "./listed.js";
import { globDoubts, hostDoubts, installerDoubts, rootDoubts } from "./packages.js";
import { registrationDoubts } from "./registration.js";
import { submoduleDoubts } from "./submodules.js";
import { programDoubts, toolingDoubts } from "./tooling.js";

export interface Walked {
  program: Program;
  walk: Walk;
  scope: Scope;
  holes: readonly Hole[];
  inferred: Entries;
  /** Left out where the entry points were given, which leaves no doubt about where a package starts. */
  inferredEntries: readonly EntryPoint[] | undefined;
}

/** The doubt at each index has the tier `Tier.doubted + index`. */
export async function walkDoubts(walked: Walked): Promise<DoubtedCode[]> {
  const { program, walk, scope, holes, inferred, inferredEntries } = walked;
  const { judged } = scope;
  let byPackage: Map<string, Module[]> | undefined;
  const unloadedIn = (folder: string): Module[] => {
    byPackage ??= groupBy(judged, ({ path }) => program.project.packages.around(path).folder);
    return (byPackage.get(folder) ?? []).filter(({ tier }) => tier === Tier.unreached);
  };
  // The narrow ones come first, since they give the better reason for a note.
  const doubts = [
    ...registrationDoubts(walk.evaluator, judged),
    ...(await toolingDoubts(program, scope, inferred)),
    ...(walk.hasDynamicLoad
      ? [...(await listedDoubts(program)), ...namedFolderDoubts(program, judged, walk.strings)]
      : []),
    ...programDoubts(program, judged),
    ...(inferredEntries ? globDoubts(program, inferred) : []),
    ...holeDoubts(program, holes, inferred.entries, unloadedIn),
    ...(inferredEntries
      ? [
          ...(await hostDoubts(program, inferred, unloadedIn)),
          ...submoduleDoubts(program, judged),
          ...installerDoubts(program, judged, inferred),
          ...rootDoubts(judged, inferredEntries),
        ]
      : []),
  ];
  for (const [index, { roots }] of doubts.entries()) {
    const found = roots();
    if (found.length > 0) await walk.from(found, Tier.doubted + index);
  }
  return doubts;
}
