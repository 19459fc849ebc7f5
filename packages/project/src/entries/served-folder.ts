import { CONVENTIONS } from "../conventions/index.js";
import { globMatcher } from "../globs.js";
import { below, folderOf, joinPath, nameOf, upwards } from "../paths.js";
import type { Project } from "../project.js";

/** The files of a folder that a setting has a framework serve, without those that its convention takes out. */
export function filesServedFrom({ packages, sources }: Project, folder: string): string[] {
  const home = packages.around(joinPath(folder, "package.json"));
  const skipped = CONVENTIONS.filter((it) => it.dependencies?.some((name) => home.dependencies.has(name)))
    .flatMap(({ files }) => files.filter((it) => it.startsWith("!")))
    .map((it) => it.slice(1));
  const isSkipped = globMatcher(skipped);
  return sources.under(folder).filter((file) => !isSkipped(below(home.folder, file)));
}

/**
 * The outermost folder above a file in which a convention would load another file like it, as with `app/` for
 * `app/shop/page`. There is none for a single file such as `src/middleware`.
 */
export function servedFolderOf(stem: string, matches: (stem: string) => boolean): string | undefined {
  return upwards(folderOf(stem))
    .slice(0, -1)
    .findLast((folder) => ["other", `other/${nameOf(stem)}`].some((it) => matches(joinPath(folder, it))));
}
