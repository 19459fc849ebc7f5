// A submodule among a package's source may be a closed part of the same program, which imports the open part.
import { SUBMODULE } from "#core";
import { below, folderOf, hasSourceFolder, isUnder, joinPath, roleByName } from "#project";
import { Tier, type Module } from "../program/module.js";
import type { Program } from "../program/program.js";
import { nameOfPackage, rootsAt, type DoubtedCode } from "./doubt.js";

export function submoduleDoubts({ project }: Program, judged: readonly Module[]): DoubtedCode[] {
  const { packages, snapshot } = project;
  return [...snapshot.files].flatMap(([submodule, { mode }]): DoubtedCode[] => {
    if (mode !== SUBMODULE) return [];
    const home = packages.around(submodule);
    const isAmongSource = hasSourceFolder(folderOf(below(home.folder, submodule)));
    if (!isAmongSource || roleByName(`${submodule}/package.json`).role !== "production") return [];
    const importer = judged.find(
      ({ path, tier, links }) =>
        tier === Tier.live &&
        links.some(({ specifier }) => isUnder(submodule, `${joinPath(folderOf(path), specifier)}/`)),
    );
    if (!importer) return [];
    const inReach = packages.all.filter((it) => it === home || packages.dependsOn(home, it.name ?? ""));
    const isInReach = ({ path }: Module): boolean => inReach.includes(packages.around(path));
    return [
      {
        doubt: {
          kind: "submodule",
          scope: home.folder,
          cause: { file: importer.path, name: submodule },
          message: `${importer.path} imports the submodule ${submodule}, which lies among the source. It may use any export of ${nameOfPackage(home.folder)} or of its workspace dependencies.`,
          fix: 'List the entry points under "entries" in the policy, with the files that the submodule imports.',
        },
        // A new dependency widens the doubt.
        key: `submodule ${submodule} ${inReach.map(({ folder }) => folder).join()}`,
        roots: () => judged.filter(isInReach).flatMap((it) => rootsAt(it)),
      },
    ];
  });
}
