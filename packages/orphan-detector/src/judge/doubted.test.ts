import { describe, expect, test } from "vitest";
import { judgeEdit, judgeFiles } from "../../../../tests/support/in-memory.js";

const MANIFEST = { private: true, scripts: { start: "tsx src/main.ts" }, dependencies: { flow: "1" } };
const MAIN = `import { greet } from "./greet"; greet();`;
const BASE = { "package.json": MANIFEST, "src/main.ts": MAIN, "src/greet.ts": "export function greet() {}" };
const FRESH = "export function fresh() {}";
const RUNS = "function fresh() {} fresh();";
const withScripts = (scripts) => ({
  "package.json": { ...MANIFEST, scripts: { ...MANIFEST.scripts, ...scripts } },
});
const lines = ({ findings }) =>
  findings.map(({ severity, rule, file, symbol, evidence }) =>
    [severity, evidence.doubt?.kind ?? rule, symbol ? `${file}#${symbol}` : file].join(" "),
  );
const blocking = (result) => lines(result).filter((it) => !it.startsWith("note"));

const LOADER = { "src/main.ts": `${MAIN} import(process.argv[2]);` };

/** A kind of doubt, the files that raise it, and the code that it covers. */
const DOUBTS: [string, object, string][] = [
  ["missing-import", { "src/main.ts": `import "./routes.gen"; ${MAIN}` }, "src/fresh.ts"],
  ["missing-import", { "src/main.ts": `${MAIN} import("./generated/a").catch(() => {});` }, "src/fresh.ts"],
  ["missing-import", { "src/main.ts": `import "virtual:plugins"; ${MAIN}` }, "src/fresh.ts"],
  ["tooling", { "vite.config.ts": `import { fresh } from "./src/fresh";` }, "src/fresh.ts"],
  ["tooling", { "scripts/a.ts": `import "../src/fresh";` }, "src/fresh.ts"],
  ["tooling", { "tool.yml": "hook: src/fresh.ts" }, "src/fresh.ts"],
  ["tooling", { "a.py": `open("src/fresh.ts")` }, "src/fresh.ts"],
  ["tooling", { "src/a.css": `@plugin "./fresh.ts";` }, "src/fresh.ts"],
  ["tooling", withScripts({ db: "orm --source=src/fresh.ts" }), "src/fresh.ts"],
  ["listed-module", { ...LOADER, "data/a.yaml": "id: a\r\nmodule: jobs/fresh\r\n" }, "src/jobs/fresh.ts"],
  ["listed-module", { ...LOADER, "data/a.json": { all: ["dist/fresh.js"] } }, "src/fresh.ts"],
  [
    "listed-module",
    { "src/main.ts": `${LOADER["src/main.ts"]} run({ dir: "addons" });` },
    "addons/a/fresh.ts",
  ],
  ["unknown-glob", { "project.json": { things: ["src/extra/*.ts"] } }, "src/extra/fresh.ts"],
  ["unknown-glob", { "package.json": { ...MANIFEST, things: "src/extra/*.ts" } }, "src/extra/fresh.ts"],
];

describe.each(DOUBTS)("%s, raised by %j", (kind: string, cause, file: string) => {
  test("lowers the code that it covers to a note, and no other", async () => {
    const files = {
      ...BASE,
      ...cause,
      [file]: FRESH,
      "src/greet.ts": `${BASE["src/greet.ts"]} function idle() {}`,
    };
    expect(lines(await judgeFiles(files)).sort()).toEqual([
      `note ${kind} ${file}`,
      "reject orphan src/greet.ts#idle",
    ]);
  });

  test("needs review when a patch brings it along with new code", async () => {
    expect(blocking(await judgeEdit(BASE, { ...cause, [file]: FRESH }))).toEqual([`review ${kind} ${file}`]);
  });

  test("does not block a later patch", async () => {
    const result = await judgeEdit(
      { ...BASE, ...cause, [file]: FRESH },
      { "src/greet.ts": `${FRESH.replace("fresh", "greet")}\n`, "a.yml": "" },
    );
    expect(blocking(result)).toEqual([]);
  });
});

const LIBRARY = {
  "package.json": { exports: "./src/index.ts", bin: { a: "src/main.ts" } },
  "src/main.ts": MAIN,
  "src/greet.ts": BASE["src/greet.ts"],
  "src/index.ts": `export { greet } from "./greet"; export function extra() {}`,
};
const COMPONENT = `<script>import { fresh } from "./fresh"; fresh();</script>`;
const PROSE = "// Helpers for generated ids. They do not modify their input.\n";
const REGISTRY = "const all = []; function keep(it) { all.push(it); } const make = (it) => keep(it);";

test.each([
  [
    "a start script that hands over",
    { ...BASE, "package.json": { ...MANIFEST, bin: "src/main.ts" } },
    {
      "package.json": { ...MANIFEST, bin: "src/main.ts", scripts: { start: "flow up" } },
      "src/fresh.ts": FRESH,
    },
    ["review unknown-host src/fresh.ts"],
  ],
  [
    "a bin that turns into an installer",
    LIBRARY,
    { "src/index.ts": `export function extra() {} ${FRESH}` },
    ["review public-api-only src/index.ts#fresh"],
  ],
  [
    "exports that make most files roots",
    LIBRARY,
    {
      "package.json": { ...LIBRARY["package.json"], exports: { "./*": "./src/*.ts" } },
      "src/fresh.ts": FRESH,
    },
    expect.arrayContaining(["review entry-added src/fresh.ts"]),
  ],
  [
    "an initialiser that may register",
    BASE,
    { "src/main.ts": `${MAIN} ${REGISTRY} const fresh = make(1);` },
    ["review registration src/main.ts#fresh"],
  ],
  [
    "one more name in a configuration's import",
    { ...BASE, "vite.config.ts": `import { greet } from "./src/greet";` },
    {
      "vite.config.ts": `import { greet, fresh } from "./src/greet";`,
      "src/greet.ts": BASE["src/greet.ts"] + FRESH,
    },
    ["review tooling src/greet.ts#fresh"],
  ],
  [
    "a generator whose template names it",
    BASE,
    {
      "src/main.ts": `import "./out"; ${MAIN}`,
      "scripts/emit.js": 'writeFileSync("src/out.ts", `import { fresh } from "./fresh"`);',
      "src/fresh.ts": FRESH,
    },
    ["review entry-added src/fresh.ts"],
  ],
  [
    "a program in src/scripts/",
    BASE,
    { "src/scripts/a.ts": RUNS },
    ["review standalone-program src/scripts/a.ts"],
  ],
  [
    "one in src/templates/",
    BASE,
    { "src/templates/a.ts": `#!/bin/node\n${RUNS}` },
    ["review standalone-program src/templates/a.ts"],
  ],
  [
    "a development script that names a program",
    BASE,
    { ...withScripts({ lint: "node src/fresh.ts" }), "src/fresh.ts": RUNS },
    ["review exempt-file src/fresh.ts"],
  ],
  [
    "a package.json in a source folder",
    BASE,
    { "src/a/package.json": { name: "a" }, "src/a/fresh.ts": FRESH },
    ["review package-not-judged src/a/package.json", "review exempt-file src/a/fresh.ts"],
  ],
  [
    "a generated name that production loads",
    BASE,
    { "src/main.ts": `import "./a.generated"; ${MAIN}`, "src/a.generated.ts": FRESH },
    ["review exempt-file src/a.generated.ts"],
  ],
  [
    "one that an earlier patch left unloaded",
    { ...BASE, "src/a.gen.ts": `// @generated\n${FRESH}` },
    { "src/main.ts": `import "./a.gen"; ${MAIN}` },
    ["review exempt-file src/a.gen.ts"],
  ],
  [
    "a bundler's text",
    BASE,
    { "src/main.ts": `import "./a.js"; ${MAIN}`, "src/a.js": `var __create = Object.create;\n${FRESH}` },
    ["review exempt-file src/a.js"],
  ],
  [
    "a bundler's text that nothing loads",
    BASE,
    { "src/a.js": `var __create = Object.create;\n${FRESH}` },
    ["review exempt-file src/a.js"],
  ],
  [
    "a minified snippet in a string",
    BASE,
    { "src/a.js": `const SNIPPET = \`${'var a="";'.repeat(99)}\`;\n${FRESH}` },
    ["reject orphan src/a.js"],
  ],
  [
    "a comment that only speaks of generated things",
    { ...BASE, "src/greet.ts": `${PROSE}${BASE["src/greet.ts"]}` },
    { "src/greet.ts": `${PROSE}${BASE["src/greet.ts"]} ${FRESH}` },
    ["reject orphan src/greet.ts#fresh"],
  ],
  [
    "a data file beside an old list of modules",
    { ...BASE, ...LOADER, "plugins.json": { all: ["src/a"] }, "src/a.ts": FRESH },
    { "progress.json": { done: ["src/fresh"] }, "src/fresh.ts": FRESH },
    ["review listed-module src/fresh.ts"],
  ],
  [
    "an old hole, spread over a package that the patch dissolves",
    { ...BASE, ...DOUBTS[0][1], "w/package.json": { bin: "a.js" }, "w/a.js": RUNS },
    { "w/package.json": {}, "w/a.js": "", "w/fresh.ts": FRESH },
    ["review missing-import w/fresh.ts"],
  ],
  [
    "a new package that has no entry point",
    BASE,
    { "w/package.json": { name: "w" }, "w/fresh.ts": FRESH },
    ["review package-not-judged w/package.json"],
  ],
  [
    "a package that loses its entry point",
    { ...BASE, "w/package.json": { main: "a.ts" }, "w/a.ts": "export function a() {}" },
    { "w/package.json": { name: "w" }, "w/fresh.ts": FRESH },
    ["review package-not-judged w/package.json"],
  ],
  [
    "a program that is no longer started, and so passes for a tool",
    { ...BASE, "w/package.json": { bin: "a.js" }, "w/a.js": "console.log(1);" },
    { "w/package.json": { name: "w" }, "w/a.js": `console.log(1); ${FRESH.replace("export", "")}` },
    ["review exempt-file w/a.js"],
  ],
  [
    "a tool's settings, where production code lies at the top of its package",
    { "package.json": { bin: "main.js" }, "main.js": RUNS },
    { "vite.config.js": `import "./fresh.js";`, "fresh.js": FRESH },
    ["review exempt-file fresh.js"],
  ],
  [
    "components that only import each other",
    BASE,
    {
      "src/A.vue": `<script>import B from "./B.vue"; import { fresh } from "./fresh"; fresh();</script>`,
      "src/B.vue": `<script>import A from "./A.vue";</script>`,
      "src/fresh.ts": FRESH,
    },
    ["review entry-added src/A.vue"],
  ],
])("new code cannot hide behind %s", async (_name, base, edits, expected) => {
  expect(blocking(await judgeEdit(base, edits))).toEqual(expected);
});

test.each([
  ["a file under an old hole", { ...BASE, ...DOUBTS[0][1] }, { "src/fresh.ts": FRESH }],
  [
    "a helper of a program that is run by hand, and that exports a type",
    { ...BASE, "src/evals/run.ts": `export interface Result {} ${RUNS}` },
    { "src/evals/run.ts": `export interface Result {} ${RUNS} function more() {} more();` },
  ],
  [
    "an edit of a program beside the command in tools/",
    { "package.json": { bin: "tools/cli/main.js" }, "tools/cli/main.js": RUNS, "tools/tidy.js": RUNS },
    { "tools/tidy.js": `${RUNS} function more() {} more();` },
  ],
  [
    "another module with a manifest",
    { ...BASE, ...LOADER, "data/a.yaml": "module: src/a", "src/a.ts": FRESH },
    { "data/b.yaml": "module: src/b", "src/b.ts": FRESH },
  ],
  [
    "another plug-in with its manifest in its own folder",
    { ...BASE, ...LOADER, "src/jobs/a/job.yaml": "module: jobs/a/run", "src/jobs/a/run.ts": FRESH },
    { "src/jobs/b/job.yaml": "module: jobs/b/run", "src/jobs/b/run.ts": FRESH },
  ],
  [
    "a bundle in a folder for build output",
    BASE,
    { "src/web/dist/a-1f.js": "var __create = Object.create;" },
  ],
  [
    "another constant of a registry",
    { ...BASE, "src/main.ts": `${MAIN} ${REGISTRY} const old = make(1);` },
    { "src/main.ts": `${MAIN} ${REGISTRY} const old = make(1); const fresh = make(2);` },
  ],
  [
    "an edit of generated code",
    { ...BASE, "src/main.ts": `import "./a.generated"; ${MAIN}`, "src/a.generated.ts": "" },
    { "src/a.generated.ts": FRESH },
  ],
  [
    "an export of a plug-in that has an installer",
    { ...LIBRARY, "src/index.ts": "export function extra() {}" },
    { "src/index.ts": `export function extra() {} ${FRESH}` },
  ],
  [
    "a component that the program imports",
    BASE,
    { "src/main.ts": `import A from "./A.vue"; A(); ${MAIN}`, "src/A.vue": COMPONENT, "src/fresh.ts": FRESH },
  ],
  [
    "another component that a framework registers",
    { ...BASE, "src/A.vue": COMPONENT.replaceAll("fresh", "greet") },
    { "src/B.vue": COMPONENT, "src/fresh.ts": FRESH },
  ],
  [
    "a file in a package that had no entry point before",
    { ...BASE, "w/package.json": { name: "w" }, "w/a.ts": "export function a() {}" },
    { "w/fresh.ts": FRESH },
  ],
])("%s is ordinary work", async (_name, base, edits) => {
  expect(blocking(await judgeEdit(base, edits))).toEqual([]);
});

test.each([
  ["data, where nothing is loaded by a computed name", { "data/a.yaml": "module: src/fresh" }],
  ["a bare word or a sentence in data", { ...LOADER, "data/a.yaml": "a: fresh\nb: see src/fresh for more" }],
  ["a missing asset", { "src/main.ts": `import "./a.css"; ${MAIN}` }],
  ["a dependency's virtual module", { "src/main.ts": `import "virtual:flow-register"; ${MAIN}` }],
  ["a missing type", { "src/main.ts": `import type { A } from "./$types"; ${MAIN}` }],
  ["an import of JSON", { "src/main.ts": `import "./data"; ${MAIN}`, "src/data.json": {} }],
  ["an optional lazy import", { "src/main.ts": `import("./local").catch(() => {}); ${MAIN}` }],
  ["a hole in dead code", { "src/fresh.ts": `import "./gone"; ${FRESH}` }],
  ["a hole in another package", { "a/package.json": { main: "a.js" }, "a/a.js": `import "./gone";` }],
  [
    "a generated file that imports nothing",
    {
      "src/main.ts": `import "./version"; ${MAIN}`,
      "scripts/a.js": `writeFileSync("src/version.ts", "export {}");`,
    },
  ],
  [
    "a server's import of a known build",
    {
      "src/main.ts": `import "../build/handler.js"; ${MAIN}`,
      "index.html": `<script src="src/greet.ts"></script>`,
    },
  ],
  ["a lint glob", { "project.json": { lint: ["src/**/*.ts"] } }],
  ["a list in a data file", { "data/files.json": ["src/fresh.ts"] }],
  ["a comment in another language", { "a.py": "# see src/fresh.ts" }],
  ["an example's import", { "examples/a.ts": `import "../src/fresh";` }],
  ["a server that imports its framework", { "src/main.ts": `import "flow";`, "src/greet.ts": "" }],
])("%s lowers nothing", async (_name, files) => {
  expect(blocking(await judgeFiles({ ...BASE, "src/fresh.ts": FRESH, ...files }))).toEqual([
    "reject orphan src/fresh.ts",
  ]);
});

describe("an import of a missing file", () => {
  const importing = (specifier) => ({
    ...BASE,
    ".gitignore": "node_modules\n*.log\n",
    "src/main.ts": `import "${specifier}"; ${MAIN}`,
    "src/fresh.ts": FRESH,
  });

  test("is named, and lowers nothing, where git would track the file", async () => {
    const result = await judgeFiles(importing("./gone.js"));
    expect(lines(result)).toEqual(["reject orphan src/fresh.ts"]);
    expect(result.doubts).toMatchObject([
      { kind: "missing-import", scope: "src/main.ts", cause: { name: "./gone.js" } },
    ]);
  });

  test.each([
    ["./gone.js", { ".gitignore": "/src/gone.ts" }],
    ["./gone", { ".gitignore": "gone/" }],
    ["./gone", { "src/.gitignore": "/gone.*" }],
    ["./gone/messages.js", {}],
    ["./routes.gen", {}],
    ["virtual:plugins", {}],
  ])("may be of a tool's output: %s with %j", async (specifier, files) => {
    expect(lines(await judgeFiles({ ...importing(specifier), ...files }))).toEqual([
      "note missing-import src/fresh.ts",
    ]);
  });

  test("hides no new code when the patch has git ignore the file", async () => {
    const edits = { ".gitignore": "gone.js", "src/newer.ts": "export function newer() {}" };
    expect(blocking(await judgeEdit(importing("./gone.js"), edits))).toEqual([
      "review missing-import src/newer.ts",
    ]);
  });
});

test("a patch in another language is judged where no entry point is known, and one in JavaScript is not", async () => {
  const base = { "package.json": {}, "web/a.js": FRESH };
  expect(lines(await judgeEdit(base, { "a.py": "", "web/a.css": "" }))).toEqual([]);
  await expect(judgeEdit(base, { "web/b.js": FRESH })).rejects.toThrow("No entry point");
});

test("a function that an initialiser only passes on registers nothing", async () => {
  const result = await judgeFiles({
    ...BASE,
    "src/main.ts": `${MAIN} ${REGISTRY} const fresh = Object.freeze([make]);`,
  });
  expect(lines(result)).toContain("reject orphan src/main.ts#fresh");
});

test("a table of aliases is not the settings of a generator", async () => {
  const result = await judgeFiles({
    ...BASE,
    "src/main.ts": `import "./generated/api"; ${MAIN}`,
    "src/core/fresh.ts": FRESH,
    "vitest.config.ts": `export default { resolve: { alias: { a: "src/generated", b: "src/core" } } };`,
  });
  expect(lines(result)).toEqual(["note missing-import src/core/fresh.ts"]);
});

test("a missing file imports what any tool that writes it would put there", async () => {
  const writing = (name) => `writeFileSync("src/api.gen.ts", 'import { fresh } from "./${name}";');`;
  const result = await judgeFiles({
    ...BASE,
    "src/main.ts": `import "./api.gen"; ${MAIN}`,
    ...Object.fromEntries(["a", "b", "c"].map((name) => [`src/${name}.ts`, FRESH])),
    "scripts/a.js": writing("a"),
    "scripts/b.js": writing("b"),
  });
  expect(lines(result)).toEqual(["reject orphan src/c.ts"]);
});

test("a header exempts a generated file that production loads, after one review", async () => {
  const generated = { "src/api.ts": `// Generated by a tool. Do not edit.\n${FRESH}` };
  const loaded = { ...generated, "src/main.ts": `import "./api"; ${MAIN}` };
  expect(lines(await judgeEdit(BASE, generated))).toEqual(["reject orphan src/api.ts"]);
  expect(lines(await judgeEdit(BASE, loaded))).toEqual(["review exempt-file src/api.ts"]);
  const regenerated = { "src/api.ts": `${generated["src/api.ts"]} export function more() {}` };
  expect(blocking(await judgeEdit({ ...BASE, ...loaded }, regenerated))).toEqual([]);
  const disguised = { "src/greet.ts": `// @generated\n${BASE["src/greet.ts"]} ${FRESH}` };
  expect(blocking(await judgeEdit(BASE, disguised))).toEqual(["review exempt-file src/greet.ts"]);
});

test("the result names a hole, and says when most files are roots", async () => {
  const { doubts } = await judgeFiles({
    "package.json": { exports: { "./*": "./src/*.ts" } },
    "src/a.ts": `\nimport "./gone";`,
    "src/b.ts": FRESH,
  });
  expect(doubts).toMatchObject([
    { kind: "missing-import", scope: "", cause: { file: "src/a.ts", line: 2, name: "./gone" } },
    { kind: "mostly-roots", fix: expect.stringContaining('"entries"') },
  ]);
});

describe("a framework's folder", () => {
  const PAGE = "export default function Page() {}";
  const SITE = { "package.json": { dependencies: { next: "15" } }, "app/page.tsx": PAGE };
  const ROUTED = {
    "package.json": { ...MANIFEST, dependencies: { "@tanstack/react-router": "1" } },
    "vite.config.ts": `export default { plugins: [router({ routesDirectory: "src/screens", generatedRouteTree: "src/routeTree.gen.ts" })] };`,
    "src/main.ts": `import "./routeTree.gen";`,
    "src/screens/a.tsx": PAGE,
  };

  test.each([
    [SITE, { "app/shop/[id]/page.tsx": PAGE, "app/api/route.ts": "export function GET() {}" }, []],
    [SITE, { "app/shop/helper.ts": FRESH }, ["reject orphan app/shop/helper.ts"]],
    [ROUTED, { "src/screens/b.tsx": PAGE }, []],
    [ROUTED, { "src/screens/b-c/d-e.tsx": PAGE }, []],
    [ROUTED, { "src/screens/-parts/b.tsx": PAGE }, ["reject orphan src/screens/-parts/b.tsx"]],
    [
      { ...ROUTED, "vite.config.ts": "", "src/routes/a.tsx": PAGE },
      { "src/routes/b-c.tsx": PAGE, "src/routes/-b.tsx": PAGE },
      ["reject orphan src/routes/-b.tsx"],
    ],
    [ROUTED, { "src/fresh.ts": FRESH }, ["reject orphan src/fresh.ts"]],
    [
      { ...ROUTED, "vite.config.ts": "", "src/routes/a.tsx": PAGE },
      { "src/fresh.ts": FRESH },
      ["reject orphan src/fresh.ts"],
    ],
    [SITE, { "pages/a.tsx": PAGE }, ["review entry-added pages/a.tsx"]],
    [SITE, { "middleware.ts": PAGE }, ["review entry-added middleware.ts"]],
    [
      BASE,
      { "package.json": { ...MANIFEST, ...SITE["package.json"] }, "app/page.tsx": PAGE },
      ["review entry-added app/page.tsx"],
    ],
  ])("case %#", async (base, edits, expected) => {
    expect(blocking(await judgeEdit(base, edits))).toEqual(expected);
  });
});
