import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const PACKAGES = fileURLToPath(new URL("packages/", import.meta.url));

/** One uncoloured line of totals, for whatever reads a CI log. */
const totals = {
  onTestRunEnd(modules) {
    const count = (state) => modules.flatMap((it) => [...it.children.allTests(state)]).length;
    console.log(`${count("passed")} passed, ${count("failed")} failed, ${count("skipped")} skipped`);
  },
};

const shared = {
  // A worker serves many files, and so loads the compiler once. The set-up file keeps them apart.
  isolate: false,
  setupFiles: ["tests/support/isolate.ts"],
  // Tests start real processes. The limit only ends a hang; speed is measured in bench/.
  testTimeout: 180_000,
  hookTimeout: 180_000,
};

/** Accuracy sets, stress runs and long examples. With them, CI would not end within ten minutes on two cores. */
const LONG = "tests/**/*.long.test.ts";

// The built packages load through Node, as they do for a user.
const built = { ...shared, server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } } };

export default defineConfig({
  test: {
    reporters: ["default", totals],
    // A worker mostly waits for the processes that it started, so none is held back for vitest itself.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        // Tests beside the source run from it, siblings included, so they need no build.
        resolve: {
          alias: [
            { find: "#compiler", replacement: "ts-morph" },
            { find: /^#([\w-]+)\/(\w+)$/, replacement: `${PACKAGES}$1/src/$2.ts` },
            { find: /^#([\w-]+)$/, replacement: `${PACKAGES}$1/src/index.ts` },
          ],
        },
        test: { ...shared, name: "unit", include: ["packages/*/src/**/*.test.ts"] },
      },
      {
        test: {
          ...built,
          name: "end-to-end",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/{fixtures,installs}/**", LONG],
        },
      },
      { test: { ...built, name: "long", include: [LONG] } },
      // They fetch from a registry and take minutes, so `npm run test:installs` runs them and `npm test` does not.
      { test: { ...built, name: "installs", include: ["tests/installs/**/*.test.ts"] } },
    ],
  },
});
