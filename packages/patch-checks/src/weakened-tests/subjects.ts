import { posix } from "node:path";
import { isSourcePath, roleOfPath, type ImportedName } from "#source";
import type { Change } from "../files.js";

/** Tells whether the patch removed what a test imports, so that the test could not have stayed. */
export function removedSubjects(changes: readonly Change[]): (from: string, used: ImportedName) => boolean {
  const sources = changes.filter(({ before }) => before && isProductionSource(before.path));
  const byModule = new Map(sources.map((change) => [moduleName(change.before!.path), change]));
  const wordsOf = (texts: string[]): Set<string> =>
    new Set(texts.flatMap((text) => text.match(/[\w$]+/g) ?? []));
  let remaining: Set<string> | undefined;
  return (from, { specifier, name }) => {
    const change =
      specifier.startsWith(".") && byModule.get(moduleName(posix.join(posix.dirname(from), specifier)));
    if (!change) return false;
    if (name === undefined) return change.after === undefined;
    // A name that another changed file now holds has moved there.
    remaining ??= wordsOf(
      changes.flatMap(({ after }) => (after && isProductionSource(after.path) ? after.text : [])),
    );
    return !remaining.has(name) && change.before!.text.includes(name);
  };
}

function isProductionSource(path: string): boolean {
  return isSourcePath(path) && roleOfPath(path) !== "test";
}

/** Equal for a specifier and the source behind it, also through a build directory. */
function moduleName(path: string): string {
  return path
    .replace(/\.[cm]?[jt]sx?$/, "")
    .replace(/\/index$/, "")
    .replace(/(^|\/)(dist|build|lib|out)(?=\/|$)/, "$1src");
}
