import { derive } from "../cache/derive.js";
import { PACKAGE_FILE } from "../project/packages.js";
import type { Project } from "../project/project.js";
import { TSCONFIG_FILE } from "../project/tsconfigs.js";
import { roleOfPath } from "#source";
import type { EntryPoint } from "./entry.js";
import { MENTIONS, resolveMention } from "./mentions.js";

/** Whatever one of these names is loaded. */
const HOST_MANIFEST =
  /(^|[/.-])(hooks|plugin|manifest|mcp|extension|action|wrangler|serverless|template|vercel|netlify|angular|project|nodemon|langgraph|function)\.(jsonc?|ya?ml|toml)$|\.html$/;
/** These start programs. */
const LAUNCHER =
  /(^|\/)((Docker|Container|Proc)file[^/]*|bin\/[^/.]+)$|\.(service|plist|sh|bash|cmd|ps1|jsonc?|ya?ml|toml|[dD]ockerfile)$/;
const SHELL = /\.(sh|bash|cmd|ps1)$/;
const INVENTORY =
  /(^|\/)([^/]*[.-]lock\.\w+|[^/]*(lint|prettier|biome|knip|fallow|codecov|coverage|baseline)[^/]*|\.fitness-gate\/.*)$/;

/** Whether a file that is not source can bear on the analysis. */
export function isManifest(path: string): boolean {
  return (
    (HOST_MANIFEST.test(path) || LAUNCHER.test(path) || path.endsWith("SKILL.md")) && !INVENTORY.test(path)
  );
}

/** Entry points that other tools' files name, and the files that development tools name. */
export async function readManifests(project: Project): Promise<{ entries: EntryPoint[]; tools: string[] }> {
  const isOwn = (path: string): boolean => PACKAGE_FILE.test(path) || TSCONFIG_FILE.test(path);
  const paths = project.paths.filter(
    (path) => isManifest(path) && !isOwn(path) && roleOfPath(path) !== "test",
  );
  const entries: EntryPoint[] = [];
  const tools: string[] = [];
  for (const [from, mentions] of await derive(project, paths, MENTIONS)) {
    const isHost = HOST_MANIFEST.test(from);
    const isShipped =
      mentions.length > 0 &&
      (project.roleOf(from) === "production" || /^(\.[\w-]+-plugin|public)\//.test(from));
    for (const { path, how } of mentions) {
      for (const file of how !== "named" || isHost || SHELL.test(from)
        ? resolveMention(project, path, from)
        : []) {
        const role = project.roleOf(file);
        // A host loads what its manifest names, even from scripts/. A shell script may be a developer's.
        const isWanted =
          role === "production" ||
          (role === "development" && (isHost || from.endsWith("file")) && how === "run");
        if (isShipped && isWanted)
          entries.push({
            file,
            kind: how === "run" || SHELL.test(from) ? "program" : "hosted",
            reason: `named in ${from}`,
          });
        else tools.push(file);
      }
    }
  }
  return { entries, tools };
}
