import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { joinPath } from "./paths.js";

const path = fc.array(fc.constantFrom("a", "b.ts", ".c", "...", ".", "..", "")).map((it) => it.join("/"));

test("joining gives the normal form, in which the root is empty and no slash ends a path", () => {
  const property = fc.property(path, path, (folder, rest) => {
    const normal = posix.join(folder || ".", rest).replace(/\/$/, "");
    expect(joinPath(folder, rest)).toBe(normal === "." ? "" : normal);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
