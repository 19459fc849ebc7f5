import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/fixtures/**"],
    setupFiles: ["tests/support/isolate.ts"],
    // Tests start real processes. The limit only ends a hang; speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The built packages load through Node, as they do for a user.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
