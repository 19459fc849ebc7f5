import { expect, test } from "vitest";
import { judgeEdit, judgeFiles } from "../../../../tests/support/in-memory.js";

const LIB = { "core/lib.ts": "export function used() {}\nexport function idle() {}" };
const RUNS = { ...LIB, "core/run.ts": `import { used } from "./lib.ts"; used();` };
const blocking = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== "note")
    .map(({ rule, file, symbol }) => [rule, symbol ?? file]);

test.each([
  [
    "a task",
    { ...RUNS, "deno.json": { tasks: { start: "deno run -A core/run.ts" } } },
    'the script "start" in deno.json',
  ],
  [
    "a task with a description, in a file with comments",
    {
      ...RUNS,
      "deno.jsonc": `// tasks\n{ "tasks": { "dev": { "command": "deno run --watch core/run.ts" } } }`,
    },
    'the script "dev" in deno.jsonc',
  ],
  [
    "a task that the start task depends on",
    {
      ...LIB,
      "scripts/up.ts": `import { used } from "../core/lib.ts"; used();`,
      "deno.json": { tasks: { start: { dependencies: ["up"] }, up: "deno run scripts/up.ts" } },
    },
    'the script "up" in deno.json',
  ],
  [
    "a task beside a package.json",
    {
      ...RUNS,
      "package.json": { private: true, scripts: { lint: "oxlint" } },
      "deno.json": { tasks: { start: "deno run core/run.ts" } },
    },
    'the script "start" in deno.json',
  ],
  [
    "the default export that `deno serve` calls",
    {
      ...LIB,
      "core/run.ts": `import { used } from "./lib.ts"; export default { fetch() { used(); } };`,
      "deno.json": { tasks: { start: "deno serve --port 80 core/run.ts" } },
    },
    'the script "start" in deno.json',
  ],
  [
    "exports",
    {
      ...LIB,
      "mod.ts": `export { used } from "./core/lib.ts";`,
      "deno.json": { name: "@a/b", exports: "./mod.ts" },
    },
    "exports in deno.json",
  ],
  [
    "a subpath of exports",
    {
      ...LIB,
      "mod.ts": `export { used } from "./core/lib.ts";`,
      "deno.json": { exports: { "./a": "./mod.ts" } },
    },
    "exports in deno.json",
  ],
])("%s is an entry point", async (_name, files, reason) => {
  const result = await judgeFiles(files);
  expect(blocking(result)).toEqual([["orphan", "idle"]]);
  expect(result.entries.map((it) => it.reason)).toEqual([reason]);
});

test.each([
  ["bun core/run.ts", ["idle"]],
  ["node core/run.ts", ["used", "idle", "default"]],
])("only a runtime that serves the default export keeps it live: %s", async (start, dead) => {
  const result = await judgeFiles({
    ...LIB,
    "package.json": { scripts: { start } },
    "core/run.ts": `import { used } from "./lib.ts"; export default { fetch() { used(); } };`,
  });
  expect(blocking(result).map(([, name]) => name)).toEqual(dead);
});

test("a member of a workspace is imported by its name", async () => {
  const { findings } = await judgeFiles({
    ...LIB,
    "deno.json": { workspace: ["./core"], tasks: { start: "deno run main.ts" } },
    "core/deno.json": { name: "@a/core", exports: "./lib.ts" },
    "main.ts": `import { used } from "@a/core"; used();`,
  });
  expect(findings).toMatchObject([{ rule: "public-api-only", symbol: "idle" }]);
});

test("an import map alone starts no package", async () => {
  const files = {
    ...RUNS,
    "package.json": { bin: "core/run.ts" },
    "core/more/a.ts": "export function a() {}",
  };
  expect(blocking(await judgeFiles({ ...files, "core/more/deno.json": { imports: {} } }))).toEqual(
    blocking(await judgeFiles(files)),
  );
});

test("a task that a patch adds is a new entry point", async () => {
  const tasks = { start: "deno run core/run.ts" };
  const result = await judgeEdit(
    { ...RUNS, "deno.json": { tasks } },
    {
      "deno.json": { tasks: { ...tasks, more: "deno run core/more.ts" } },
      "core/more.ts": "console.log(1);",
    },
  );
  expect(blocking(result)).toEqual([["entry-added", "core/more.ts"]]);
});
