// Evidence of a role that is found in a file's text, or in the other files of a folder.
import { headerOf } from "#source";
import { derive, HANDWRITTEN, type Derivation } from "../cache/derive.js";
import { nameOf } from "../paths.js";
import type { Tree } from "../tree.js";
import type { Evidence } from "./name-rules.js";
import { isUnambiguous, matchNames, type NameMatch } from "./names.js";

/** Enough to confirm a name such as `gen/`. A header that stands alone must say more: see `saysGenerated`. */
const GENERATED =
  /@generated|\b(auto-?generated|automatically generated|generated (by|from|with)|do not edit)\b/i;
const LICENCE = /\/\*!|\(c\)|©|\b(licen[cs]e|copyright|vendored)\b/i;
const TEST_CALL = /^\s*(await )?(describe|it|test|suite|Deno\.test)(\.\w+)*\s*\(|^assert[.(]/m;

export const TEXT_EVIDENCE: readonly Evidence[] = ["generated header", "licence header", "declares tests"];

export const TEXT_MARKERS: Derivation<Evidence[]> = {
  name: "markers",
  upTo: HANDWRITTEN,
  make: (files) =>
    files.map(({ text }) => {
      const header = headerOf(text);
      const found: Evidence[] = [];
      if (GENERATED.test(header)) found.push("generated header");
      if (LICENCE.test(header)) found.push("licence header");
      if (TEST_CALL.test(text)) found.push("declares tests");
      return found;
    }),
};

/** The files that show what a folder above them is for. */
const FOLDER_MARKERS: [Evidence, RegExp][] = [
  ["holds a package", /^package\.json$/],
  ["holds a coverage report", /^(lcov\.info|coverage-final\.json|clover\.xml|prettify\.(js|css))$/],
  ["holds a licence", /^(licen[cs]e|copying)(\.(md|txt))?$/i],
  ["holds web assets", /\.(html|css|ico|png|svg)$/],
];

/** What a file shows of the folders that hold it. */
export function folderMarkersOf(path: string): Evidence[] {
  const name = nameOf(path);
  return FOLDER_MARKERS.filter(([, pattern]) => pattern.test(name)).map(([evidence]) => evidence);
}

/** Whether adding or removing a file that is not source can change the role of another. */
export function marksFolder(path: string): boolean {
  const markers = folderMarkersOf(path);
  // A name at the root needs no evidence.
  const isWanted = ({ rule, named }: NameMatch): boolean =>
    named.includes("/") && markers.some((it) => rule.needs?.includes(it));
  return markers.length > 0 && matchNames(path).some(isWanted);
}

/** Whether edits to these files leave the evidence in their text as it was. */
export async function keepsTextMarkers(
  before: Tree,
  after: Tree,
  paths: readonly string[],
): Promise<boolean> {
  const ambiguous = paths.filter((path) => !matchNames(path).every(isUnambiguous));
  const [was, is] = await Promise.all([
    derive(before, ambiguous, TEXT_MARKERS),
    derive(after, ambiguous, TEXT_MARKERS),
  ]);
  return ambiguous.every((path) => was.get(path)!.join() === is.get(path)!.join());
}
