import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** One uncoloured line of totals, for whatever reads a CI log. */
const totals = {
  onTestRunEnd(modules) {
    const count = (state) => modules.flatMap((it) => [...it.children.allTests(state)]).length;
    console.log(`${count("passed")} passed, ${count("failed")} failed, ${count("skipped")} skipped`);
  },
};

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/fixtures/**"],
    reporters: ["default", totals],
    setupFiles: ["tests/support/isolate.ts"],
    // A worker mostly waits for the processes that it started, so none is held back for vitest itself.
    maxWorkers: availableParallelism() + 1,
    // Tests start real processes. The limit only ends a hang; speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The built packages load through Node, as they do for a user.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
