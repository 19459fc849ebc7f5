// A program that loads plug-ins often reads its own key of their package.json, as in "host": { "extensions": [...] }.
import { hasSourceExtension } from "#core";
import { stringsIn } from "../../json.js";
import type { Package } from "../../packages.js";
import { joinPath, shallowest } from "../../paths.js";
import type { Project } from "../../project.js";
import { SOURCE_FOLDERS } from "../../roles/name-rules.js";
import { entryPoints, type EntryPoint, type UnknownGlob } from "../entry.js";
import { mentionsIn } from "../mentions.js";
import { filesAt } from "./files.js";

const PACKAGE_MANAGER_KEY =
  /^(name|version|description|keywords|homepage|bugs|repository|files|directories|main|module|browser|source|types|typings|typesVersions|exports|imports|bin|scripts|sideEffects|publishConfig|workspaces|overrides|resolutions|pnpm|\w*[dD]ependencies\w*)$/;
const DEVELOPMENT_TOOL_KEY =
  /^(jest|vitest|mocha|ava|c8|nyc|knip|lint-staged|eslintConfig|prettier|xo|typedoc\w*|size-limit|wireit|nx)$/;
const PATH_START = /^(\.|src|dist|lib)\//;
/** Such a folder is listed to be packed, watched or served, as electron-builder's `files` lists "dist/". */
const WHOLE_SOURCE = new Set(["", ...SOURCE_FOLDERS, "dist", "build", "out"]);

/** The production files that are named under any key which is not a package manager's or a development tool's. */
export function readHostKeys(
  project: Project,
  home: Package,
): { entries: EntryPoint[]; globs: UnknownGlob[] } {
  const entries: EntryPoint[] = [];
  const globs: UnknownGlob[] = [];
  for (const [key, value] of Object.entries(home.manifest)) {
    if (PACKAGE_MANAGER_KEY.test(key) || DEVELOPMENT_TOOL_KEY.test(key)) continue;
    const paths = stringsIn(value)
      .filter((text) => PATH_START.test(text) || hasSourceExtension(text))
      .flatMap((text) => (/\s/.test(text) ? mentionsIn(text).map(({ path }) => path) : [text]));
    for (const path of paths) {
      const files = fileOrFolder(project, home, path).filter(
        (it) => project.roleOf(it).role === "production",
      );
      if (path.includes("*")) globs.push({ glob: path, by: home.path, files });
      else entries.push(...entryPoints(files, "hosted", `"${key}" in ${home.path}`));
    }
  }
  return { entries, globs };
}

/** A folder without an index stands for the plug-ins in it: its own files, and the index of each subfolder. */
function fileOrFolder(project: Project, home: Package, path: string): string[] {
  const files = filesAt(project, home, path);
  if (files.length > 0 || /\.\w+$/.test(path) || WHOLE_SOURCE.has(joinPath("", path))) return files;
  const inside = filesAt(project, home, `${path.replace(/\/$/, "")}/*`);
  return path.includes("*") ? inside : shallowest(inside);
}
