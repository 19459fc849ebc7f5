// The source files that a program's own data names, as a tool's manifest does with `module: tools/build`.
import { derive, HANDWRITTEN, type Derivation } from "../cache/derive.js";
import { folderOf, joinPath } from "../paths.js";
import type { Project } from "../project.js";
import { toolKindOf } from "./uses.js";

export interface ListedModule {
  /** The JSON, YAML or TOML file that names it. */
  list: string;
  file: string;
}

/** A whole value, quoted or not, that has a folder in it. A bare word could be anything. */
const PATH_VALUE = /(?<=(?:[:=-] |[:=[,]\s*["']|- ["']))[\w@.-]+(?:\/[\w@.-]+)+(?=["']|\s*$)/gm;

const PATH_VALUES: Derivation<string[]> = {
  name: "listed",
  upTo: HANDWRITTEN,
  make: (files) => files.map(({ text }) => [...new Set(text.match(PATH_VALUE))]),
};

export async function findListedModules(project: Project): Promise<ListedModule[]> {
  const lists = project.paths.filter(
    (path) => toolKindOf(path) === "settings" && project.roleOf(path).role === "production",
  );
  return [...(await derive(project, lists, PATH_VALUES))].flatMap(([list, values]) => {
    const { folder } = project.packages.around(list);
    const starts = [folderOf(list), folder, joinPath(folder, "src")];
    const files = values.flatMap((value) => starts.flatMap((it) => project.sources.at(joinPath(it, value))));
    return [...new Set(files)].map((file) => ({ list, file }));
  });
}
