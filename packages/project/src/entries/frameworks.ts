import { isComponentPath, programName, withoutSourceExtension } from "#core";
import type { Setting } from "#source";
import type { Convention } from "../conventions/convention.js";
import { CONVENTIONS } from "../conventions/index.js";
import { globMatcher } from "../globs.js";
import type { Package } from "../packages.js";
import { below, folderOf, joinPath, nameOf } from "../paths.js";
import type { Project } from "../project.js";
import { pathsOfSetting, type Configs } from "./configs.js";
import type { EntryPoint } from "./entry.js";
import { commandsOf } from "./package-json/scripts.js";
import { servedFolderOf } from "./served-folder.js";

/** Settings that move a framework's folders, or add a further set of them. */
const SOURCE_ROOT_KEY = /^(srcDir|appDirectory|extends)$/;

/** The files of a package that its frameworks load by convention. */
export function frameworkEntries(project: Project, home: Package, configs: Configs): EntryPoint[] {
  const ofPackage = [...configs].filter(([path]) => project.packages.around(path) === home);
  return CONVENTIONS.flatMap((convention) => {
    const own = ofPackage.filter(([path]) => withoutSourceExtension(nameOf(path)) === convention.config);
    const isDependency = applies(convention, project, home);
    // A workspace may leave the dependency to another, and then only the configuration tells.
    if (!isDependency && own.length === 0) return [];
    const roots = [
      ...(isDependency ? [home.folder] : []),
      ...own.map(([path]) => folderOf(path)),
      ...startedIn(project, home, convention),
    ];
    const sourceRoots = own.flatMap(([path, settings]) =>
      valuesOf(settings, SOURCE_ROOT_KEY).flatMap((it) => pathsOfSetting(project, it, path)),
    );
    // Next.js can be told that its files end in `.page.ts`.
    const endings = new Map(own.map(([path, it]) => [folderOf(path), valuesOf(it, /^pageExtensions$/)]));
    const matches = globMatcher(convention.files);
    const origin = { kind: "hosted" as const, reason: `a convention of ${convention.name}` };
    const entriesIn = (root: string, standsFor: readonly string[]): EntryPoint[] => {
      const isLoaded = (stem: string): boolean => standsFor.some((start) => matches(start + stem));
      return project.sources.under(root).flatMap((file) => {
        const stem = stemOf(below(root, file), endings.get(root));
        if (!isLoaded(stem)) return [];
        const folder = servedFolderOf(stem, isLoaded);
        return { file, ...origin, ...(folder !== undefined && { servedFolder: joinPath(root, folder) }) };
      });
    };
    return [
      // Below the top of its package, nothing else tells that such a file is not for the program to import.
      ...own.flatMap(([file]) =>
        project.roles.accepts(file, "top of a package") ? { file, ...origin } : [],
      ),
      ...[...new Set(roots)].flatMap((root) => entriesIn(root, [""])),
      ...sourceRoots.flatMap((root) => entriesIn(root, ["", "src/", "app/"])),
    ].filter(({ file }) => project.packages.around(file) === home && !project.roles.isColocatedTest(file));
  });
}

function applies({ dependencies = [], markers = [] }: Convention, project: Project, home: Package): boolean {
  // A plug-in for a framework has it as a peer, and follows none of its conventions.
  const uses = (name: string): boolean =>
    home.dependencies.has(name) && !Object.hasOwn(home.json.peerDependencies, name);
  return (
    dependencies.some(uses) || markers.some((it) => project.snapshot.files.has(joinPath(home.folder, it)))
  );
}

/** The folders in which scripts run the framework, as `next start web` and `cd web && next start` do. */
function startedIn(project: Project, home: Package, { dependencies = [] }: Convention): string[] {
  return Object.values(home.json.scripts)
    .flatMap((line) => commandsOf(project, line))
    .flatMap(({ words, directories }) => {
      const program = words.findIndex((word) => dependencies.includes(programName(word)));
      // The word after the program is its subcommand.
      const given = words.slice(program + 2).filter((word) => !word.startsWith("-"));
      return program === -1
        ? []
        : directories.flatMap((start) =>
            [".", ...given].map((it) => joinPath(home.folder, `${start}/${it}`)),
          );
    });
}

function valuesOf(settings: readonly Setting[], key: RegExp): string[] {
  return settings.filter(({ keys }) => key.test(keys.at(-1) ?? "")).map(({ value }) => value);
}

function stemOf(path: string, endings: readonly string[] = []): string {
  const ending = endings.find((it) => it.includes(".") && path.endsWith(`.${it}`));
  if (ending !== undefined) return path.slice(0, -ending.length - 1);
  return isComponentPath(path) ? path.slice(0, path.lastIndexOf(".")) : withoutSourceExtension(path);
}
