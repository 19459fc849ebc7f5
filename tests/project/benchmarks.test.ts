import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "../support/index.js";

// They are too slow to run here, and they import internals that a refactoring may move.
test("every benchmark imports only what exists", async () => {
  const skipPackages = ({ path }) => (path.startsWith("fitness-gate") ? undefined : { external: true });
  const own = { name: "own", setup: (it) => it.onResolve({ filter: /^[\w@]/ }, skipPackages) };
  const { errors } = await build({
    entryPoints: readdirSync(join(ROOT, "bench"))
      .filter((name) => name.endsWith(".mjs"))
      .map((name) => join(ROOT, "bench", name)),
    bundle: true,
    format: "esm",
    platform: "node",
    plugins: [own],
    outdir: "unused",
    write: false,
    logLevel: "silent",
  }).catch((failure) => (failure.errors ? failure : Promise.reject(failure)));
  expect(errors.map(({ text, location }) => `${location?.file}: ${text}`)).toEqual([]);
});
