// A program that loads modules by computed names may take those names from its own data or settings.
import { extname } from "node:path";
import { groupBy } from "#core";
import { findListedModules, folderOf, hasSourceFolder, isUnder, nameOf, topFolderOf } from "#project";
import type { ListedModule, Project } from "#project";
import { Tier, type Module } from "../program/module.js";
import type { Program } from "../program/program.js";
import { outermost, rootsAt, type DoubtedCode } from "./doubt.js";

const FIX = 'If those files are loaded, list them under "entries" in the policy. A glob will do.';

export async function listedDoubts({ project, modules }: Program): Promise<DoubtedCode[]> {
  const listed = (await findListedModules(project)).filter(
    ({ file }) => modules.get(file)?.tier === Tier.unreached,
  );
  return [...groupBy(listed, (it) => familyOf(project, it))].map(([family, all]) => {
    const { list, file } = all[0]!;
    return {
      doubt: {
        kind: "listed-module",
        scope: folderOf(list),
        cause: { file: list, name: file },
        message: `The program loads modules by computed names, and data names source files, as ${list} does ${file}.`,
        fix: FIX,
      },
      key: `listed-module ${family}`,
      roots: () => all.flatMap((it) => rootsAt(modules.get(it.file)!)),
    };
  });
}

/** The lists that share one doubt, as a glob. One more manifest like the others is ordinary work. */
function familyOf({ packages }: Project, { list, file }: ListedModule): string {
  const folder = folderOf(list);
  // The files at the top of a package have nothing to do with each other.
  if (packages.at(folder)) return list;
  const isInsidePlugin = isUnder(folder, file);
  return isInsidePlugin ? `${folderOf(folder)}/*/${nameOf(list)}` : `${folder}/*${extname(list)}`;
}

/**
 * A folder beside the source, of which little is imported, and whose name is a setting such as `pluginsDir: "plugins"`.
 *
 * @param strings The plain strings of live code.
 */
export function namedFolderDoubts(
  { project }: Program,
  judged: readonly Module[],
  strings: ReadonlySet<string>,
): DoubtedCode[] {
  return [...groupBy(judged, ({ path }) => topFolderOf(project, path))].flatMap(
    ([folder, all]): DoubtedCode[] => {
      const home = project.packages.around(all[0]!.path);
      if (folder === home.folder || hasSourceFolder(nameOf(folder)) || !strings.has(nameOf(folder)))
        return [];
      const unloaded = all.filter(({ tier }) => tier === Tier.unreached);
      if (unloaded.length * 2 <= all.length) return [];
      const message = `The program loads modules by computed names, and its code holds the name of the folder ${folder}/.`;
      return [
        {
          doubt: {
            kind: "listed-module",
            scope: folder,
            cause: { file: home.path, name: folder },
            message,
            fix: FIX,
          },
          key: `named-folder ${folder}`,
          roots: () => outermost(unloaded).flatMap((it) => rootsAt(it)),
        },
      ];
    },
  );
}
