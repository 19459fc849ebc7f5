// A program that loads modules by computed names may take those names from its own data.
import { groupBy } from "#core";
import { findListedModules, folderOf } from "#project";
import { Tier } from "../program/module.js";
import type { Program } from "../program/program.js";
import { rootsAt, type DoubtedCode } from "./doubt.js";

export async function listedDoubts({ project, modules }: Program): Promise<DoubtedCode[]> {
  const listed = (await findListedModules(project)).filter(
    ({ file }) => modules.get(file)?.tier === Tier.unreached,
  );
  // One more manifest in a folder of them is ordinary work, so the doubt is the folder's.
  return [...groupBy(listed, ({ list }) => folderOf(list))].map(([folder, all]) => {
    const { list, file } = all[0]!;
    return {
      doubt: {
        kind: "listed-module",
        scope: folder,
        cause: { file: list, name: file },
        message: `The program loads modules by computed names, and data names source files, as ${list} does ${file}.`,
        fix: 'If those files are loaded, list them under "entries" in the policy. A glob will do.',
      },
      key: `listed-module ${folder}`,
      roots: () => all.flatMap((it) => rootsAt(modules.get(it.file)!)),
    };
  });
}
