import { decodeText } from "#core";
import { isComponentPath } from "../paths.js";
import { extractFacts } from "./extract.js";
import type { FileFacts } from "./format.js";
import { factsFromText, factsOfBundle } from "./text-facts.js";

/** Files that several threads read together. Each takes the next one that no other has taken. */
export interface Batch {
  paths: readonly string[];
  /** All contents, and where each ends. */
  bytes: Uint8Array;
  ends: readonly number[];
  next: Int32Array;
}

export function factsOf({ paths, bytes, ends }: Batch, index: number): FileFacts {
  const path = paths[index]!;
  const text = decodeText(bytes.subarray(ends[index - 1] ?? 0, ends[index]));
  if (isComponentPath(path)) return factsFromText(text);
  // A program such as bin/cli has no extension to tell its language.
  return factsOfBundle(path, text) ?? extractFacts(/\.[cm]?[jt]sx?$/.test(path) ? path : `${path}.js`, text);
}

export function* claimFiles({ paths, next }: Batch): Generator<number> {
  for (let index = Atomics.add(next, 0, 1); index < paths.length; index = Atomics.add(next, 0, 1))
    yield index;
}
