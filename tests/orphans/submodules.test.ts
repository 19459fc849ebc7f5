import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findOrphans } from "fitness-gate/orphan-detector";
import { makeRepo } from "../support/index.js";
import { placeOf } from "./support.js";

const UNUSED = "reject src/shared.ts#forOthers";

test.each([
  ["among the source, and imported", "src/ee", "./ee/main.js", "note src/shared.ts#forOthers"],
  ["that nothing imports", "src/ee", "./shared.js", UNUSED],
  ["away from the source", "ee", "../ee/main.js", UNUSED],
  ["that is vendored", "src/vendor/ee", "./vendor/ee/main.js", UNUSED],
])("a submodule %s", async (_name, submodule, imported, expected) => {
  const repo = makeRepo({
    "package.json": { type: "module", bin: "src/main.ts" },
    "src/main.ts": `import { used } from "./shared.js"; used(); import("${imported}");`,
    "src/shared.ts": "export function used() {} export function forOthers() {} function hidden() {}",
  });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},${submodule}`);
  repo.git("commit", "--quiet", "--message", "Add a submodule");
  const { findings } = await findOrphans({ cwd: repo.dir, head: "HEAD" });
  expect(findings.map((it) => `${it.severity} ${placeOf(it)}`).sort()).toEqual([
    expected,
    "reject src/shared.ts#hidden",
  ]);
});

test("code that a new dependency brings into a submodule's reach needs review", async () => {
  const app = { name: "app", private: true, type: "module", bin: "src/main.js" };
  const repo = makeRepo({
    "package.json": { private: true, workspaces: ["app", "worker"] },
    "app/package.json": app,
    "app/src/main.js": 'import "./ee/main.js";',
    "worker/package.json": { name: "worker", private: true, bin: "main.js" },
    "worker/main.js": "console.log(1);",
  });
  mkdirSync(join(repo.dir, "app/src/ee"));
  repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},app/src/ee`);
  repo.git("commit", "--quiet", "--message", "Add a submodule");
  repo.commit({
    "app/package.json": { ...app, dependencies: { worker: "*" } },
    "worker/fresh.js": "export function fresh() {}",
  });
  const { findings } = await findOrphans({ cwd: repo.dir, base: "HEAD~1" });
  expect(findings.map((it) => `${it.severity} ${it.evidence.doubt.kind} ${placeOf(it)}`)).toEqual([
    "review submodule worker/fresh.js",
  ]);
});
