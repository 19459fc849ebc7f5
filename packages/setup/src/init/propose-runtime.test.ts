import { expect, test } from "vitest";
import { projectFacts } from "../../../../tests/support/setup.js";
import { proposePolicy } from "./propose-policy.js";

const propose = (facts) => proposePolicy(projectFacts(facts)).policy;

test.each([
  [{ "dist/cli/index.js": "/usr/bin/env bun" }, {}, "bun"],
  [{ "src/index.ts": "/usr/bin/env node", "src/cli/index.ts": "/usr/bin/env bun" }, {}, "bun"],
  [{ "src/cli/index.ts": "/usr/bin/env -S deno run --allow-read" }, {}, "deno run --allow-read"],
  [{ "src/cli/index.ts": "/usr/bin/env node" }, { build: "bun build src/a.ts --target bun" }, "node"],
  [{ "scripts/release.ts": "/usr/bin/env bun" }, {}, "node"],
  [{}, { build: "tsc && bun run bundle", bundle: "bun build src/a.ts --target=bun" }, "bun"],
  [{}, { build: "bun build src/a.ts --target node", start: "bun run serve", serve: "node a.js" }, "node"],
  [{}, { start: "bun run src/a.ts" }, "bun"],
  [{}, { start: "deno run -A src/a.ts" }, "deno run -A"],
])("a program with the shebangs %j and the scripts %j is started by %s", (shebangs, scripts, runtime) => {
  const packageJson = { bin: { app: "dist/cli/index.js" }, scripts };
  const { commands } = propose({ packageJson, shebangs: new Map(Object.entries(shebangs)) });
  expect(commands).toEqual({ cli: `${runtime} dist/cli/index.js` });
});

test.each([
  [{ scripts: { start: "bun a.ts" } }, { cli: "bun run --silent start" }],
  [
    { main: "a.js", scripts: { build: "bun build a.ts --target bun" } },
    { library: { library: "./a.js", run: "bun" } },
  ],
  [{ bin: { app: "src/cli.ts" } }, { cli: "bun src/cli.ts" }],
  [{ main: "a.ts" }, { library: { library: "./a.ts", run: "bun" } }],
  [{ bin: { app: "dist/cli.js" } }, { cli: "node dist/cli.js" }],
])("with bun.lock, %j is started by %j", (packageJson, commands) => {
  expect(propose({ packageJson, files: ["bun.lock"] }).commands).toEqual(commands);
});

test("a Deno project is run by its tasks, which the kernel holds", () => {
  expect(propose({ files: ["deno.json", "deno.lock"], denoTasks: ["start", "test"] })).toMatchObject({
    install: "deno install --frozen",
    commands: { cli: "deno task --quiet start" },
    test: "deno task --quiet test",
    runner: { reuseModules: false },
    kernel: expect.arrayContaining(["deno.json#/tasks"]),
  });
});
