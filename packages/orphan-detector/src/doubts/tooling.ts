// Production files that production may not need, and that something else does.
import { groupBy, isComponentPath } from "#core";
import { findToolUses, folderOf, isScriptOrConfig, isToolFolder, topFolderOf } from "#project";
import type { Entries, Project, ToolUse } from "#project";
import type { Scope } from "../analysis/scope.js";
import { Tier, type Module } from "../program/module.js";
import type { Program } from "../program/program.js";
import { rootsAt, type DoubtedCode } from "./doubt.js";

const FIX =
  'Nothing, if only that needs it. If production should run it, wire it or list it under "entries".';

export async function toolingDoubts(
  { project, modules }: Program,
  { judged, exempt }: Scope,
  { tools, namedByScripts }: Entries,
): Promise<DoubtedCode[]> {
  const isJudged = new Set(judged.map(({ path }) => path));
  // An example or a test helper is judged once production loads it, but it still serves its own kind.
  const borrowed = new Set(
    judged.map(({ path }) => path).filter((it) => project.roleOf(it).role !== "production"),
  );
  const isTool = (path: string): boolean =>
    exempt.get(path)?.role === "tooling" || tools.has(path) || isScriptOrConfig(project, path);
  const scripts = project.sources.paths.filter(
    (path) =>
      !isJudged.has(path) &&
      !isComponentPath(path) &&
      (isTool(path) || (borrowed.size > 0 && ["test", "development"].includes(project.roleOf(path).role))),
  );
  const imported = new Set(
    [...modules.values()].flatMap((from) =>
      from.links.flatMap((it) => it.modules).filter((it) => it !== from),
    ),
  );
  const isScript = new Set(scripts);
  const counts = ({ tool, kind, file, how }: ToolUse): boolean => {
    if (!isJudged.has(file)) return false;
    if (borrowed.has(file) && how === "imported") return true;
    if (isScript.has(tool) && !isTool(tool)) return false;
    const module = modules.get(file)!;
    if (module.tier === Tier.unreached) return true;
    // Of a file that production loads, the build needs what its configuration imports, and the hooks that it names.
    if (how === "imported") return kind === "config";
    return how === "named" && kind === "settings" && !imported.has(module) && !tool.startsWith(".github/");
  };
  const named = namedByScripts.map(({ file, by }): ToolUse => ({
    tool: by,
    kind: "script",
    file,
    how: "named",
  }));
  const uses = [...named, ...(await findToolUses(project, scripts))].filter(counts);
  return [...groupBy(uses, ({ file }) => file)].map(([file, all]) => {
    const [{ tool, how }] = all as [ToolUse];
    const names = all.every((it) => it.names)
      ? [...new Set(all.flatMap((it) => it.names!))].sort()
      : undefined;
    const message = `${file} is used by tooling: ${tool} ${how === "imported" ? "imports" : "names"} it.`;
    return {
      doubt: { kind: "tooling", scope: file, cause: { file: tool }, message, fix: FIX },
      key: `tooling ${file} ${names?.join() ?? "*"}`,
      // A classic script has no exports, and whatever runs it can use its globals.
      roots: () => rootsAt(modules.get(file)!, names).map((it) => ({ ...it, isInPage: true })),
    };
  });
}

function isAmongTools(project: Project, path: string): boolean {
  return folderOf(path) === topFolderOf(project, path) && isToolFolder(folderOf(path));
}

/** A file under a name such as src/scripts/ that runs code and exports nothing may be started by hand. */
export function programDoubts({ project }: Program, judged: readonly Module[]): DoubtedCode[] {
  return judged
    .filter(({ tier, isProgram }) => tier === Tier.unreached && isProgram)
    .filter(({ path }) => project.roles.accepts(path, "is a program") || isAmongTools(project, path))
    .map((module) => ({
      doubt: {
        kind: "standalone-program",
        scope: module.path,
        cause: { file: module.path },
        message: `${module.path} is a program of its own, and its folder's name suggests that it is run by hand or copied.`,
        fix: "Name it in a package script if it is run, or delete it.",
      },
      key: `standalone-program ${module.path}`,
      roots: () => [{ node: module.node(0), open: false }],
    }));
}
