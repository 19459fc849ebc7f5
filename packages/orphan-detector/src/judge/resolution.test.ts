import { expect, test } from "vitest";
import { orphansOf } from "../../../../tests/support/in-memory.js";

const RUNS = "console.log(1);";

test.each([
  ["./${kind}/${name}.js", ["src/load/b.ts", "src/other.ts"]],
  ["./${kind}/other.js", ["src/load/b.ts", "src/load/kinds/a.ts"]],
  ["./${name}.js", ["src/load/kinds/a.ts", "src/other.ts"]],
])("the path %s is tried away from its file only if it names something", async (path, expected) => {
  const files = {
    "src/main.ts": `import { load } from "./load/load"; load();`,
    "src/load/load.ts": `export const load = (kind, name) => import(\`${path}\`);`,
    "src/load/b.ts": RUNS,
    "src/load/kinds/a.ts": RUNS,
    "src/other.ts": RUNS,
  };
  expect(await orphansOf(files)).toEqual(expected);
});

test("a path that names nothing does not make a script and its fixtures production code", async () => {
  const files = {
    "src/main.ts": `import { join } from "node:path"; console.log(join("./", process.argv[2], \`./\${process.argv[3]}.js\`));`,
    "scripts/fixtures.ts": `import "../src/__tests__/sample.js";`,
    "src/__tests__/sample.js": "function unused() {} console.log(1);",
  };
  expect(await orphansOf(files)).toEqual([]);
});

test.each([
  [{ shapes: "*" }, ["idle"]],
  [{}, ["shapes/src/node.ts"]],
])(
  "an alias of a sibling leads to its exports too, if it is a dependency: %j",
  async (dependencies, expected) => {
    const exports = { node: "./src/node.ts", default: "./src/index.ts" };
    const files = {
      "package.json": {
        private: true,
        workspaces: ["shapes"],
        scripts: { start: "tsx src/main.ts" },
        dependencies,
      },
      "tsconfig.json": { compilerOptions: { paths: { shapes: ["./shapes/src/index.ts"] } } },
      "src/main.ts": `import { draw } from "shapes"; draw();`,
      "shapes/package.json": { name: "shapes", private: true, exports },
      "shapes/src/index.ts": "export function draw() {}",
      "shapes/src/node.ts": `export function draw() {} export function idle() {}`,
    };
    expect(await orphansOf(files)).toEqual(expected);
  },
);
