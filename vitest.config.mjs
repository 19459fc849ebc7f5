import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/fixtures/**"],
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
