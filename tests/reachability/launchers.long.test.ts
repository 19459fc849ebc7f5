import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { compare, RUN, sources } from "./launchers.js";
import { judge, project } from "./support.js";

// The scenarios use the Node that runs this file.
process.env.PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);

const TS = sources();
const JS = sources((name, text) => [
  name.replace(/ts$/, "js"),
  transformSync(text, { loader: "ts", charset: "utf8" }).code,
]);
const tsconfig = (options) => ({
  "tsconfig.json": {
    compilerOptions: {
      module: "nodenext",
      target: "es2022",
      rootDir: "src",
      outDir: "dist",
      noCheck: true,
      types: [],
      ...options,
    },
    include: ["src"],
  },
});
const COMMONJS = { "package.json": { name: "app" } };
const esbuild = (flags) =>
  `esbuild src/main.ts --bundle --platform=node --outfile=dist/main.js --log-level=error ${flags}`;
const starter = (code) => ({
  ...JS,
  "src/start.js": `import * as child from "node:child_process";\nimport { Worker } from "node:worker_threads";\n${code}`,
});

const LAUNCHERS = {
  "plain JavaScript": { files: JS, cli: "node src/main.js" },
  "JavaScript with a BOM and CRLF": {
    files: Object.fromEntries(
      Object.entries(JS).map(([name, text]) => [name, `\uFEFF${text.replaceAll("\n", "\r\n")}`]),
    ),
    cli: "node src/main.js",
  },
  "JavaScript that the build copies": { files: JS, build: "cp -r src dist", cli: "node dist/main.js" },
  tsc: { files: { ...TS, ...tsconfig({ sourceMap: true }) }, build: "tsc", cli: "node dist/main.js" },
  "tsc to ES2015 CommonJS, with inline maps": {
    files: { ...TS, ...COMMONJS, ...tsconfig({ inlineSourceMap: true, target: "es2015" }) },
    build: "tsc",
    cli: "node dist/main.js",
  },
  tsx: { files: TS, cli: "tsx src/main.ts" },
  "tsx for CommonJS": { files: { ...TS, ...COMMONJS }, cli: "node --import tsx src/main.ts" },
  "ts-node": {
    files: {
      ...sources((name, text) => [name, text.replace(/\.js"/g, '"')]),
      ...COMMONJS,
      ...tsconfig({ module: "commonjs", noCheck: undefined, ignoreDeprecations: "6.0" }),
    },
    // TypeScript 7 has no compiler API, so ts-node borrows the one that ts-morph bundles.
    cli: "ts-node --transpile-only --compiler @ts-morph/common/dist/typescript.js src/main.ts",
  },
  "Node's type stripping": {
    files: sources((name, text) => [name, text.replace(/\.js"/g, '.ts"')]),
    cli: "node --experimental-strip-types src/main.ts",
    skip: !process.allowedNodeEnvironmentFlags.has("--experimental-strip-types"),
  },
  "an esbuild bundle that does not name its map": {
    files: TS,
    build: esbuild("--format=esm --sourcemap=external --keep-names"),
    cli: "node dist/main.js",
  },
  "a minified bundle": {
    files: { ...TS, ...COMMONJS },
    build: esbuild("--minify --sourcemap=inline --target=es2016"),
    cli: "node dist/main.js",
    // The minifier drops the call to an empty function.
    removed: ["empty"],
  },
  "a bundle of tsc's output": {
    files: { ...TS, ...tsconfig({ sourceMap: true, outDir: "dist/plain" }) },
    build: `tsc && ${esbuild("--format=esm --sourcemap").replace("src/main.ts", "dist/plain/main.js")}`,
    cli: "node dist/main.js",
  },
  "a loader that wraps each module in a function": {
    files: {
      ...TS,
      ...COMMONJS,
      "src/load.cjs": `
        const file = require("node:path").resolve("dist/main.js");
        const code = require("node:fs").readFileSync(file, "utf8");
        const wrapped = "(function (exports, require, module) { " + code + "\\n});";
        require("node:vm").runInThisContext(wrapped, { filename: file })({}, require, {});`,
    },
    build: esbuild("--minify-whitespace --sourcemap=inline"),
    cli: "node src/load.cjs",
  },
  "an npm script that sets NODE_OPTIONS": {
    files: {
      ...JS,
      "package.json": { type: "module", scripts: { start: "NODE_OPTIONS=--no-warnings node src/main.js" } },
    },
    cli: "npm start",
  },
  "a shell wrapper": {
    files: { ...JS, "run.sh": 'echo starting >/dev/stderr\ncd src && node main.js "$@"\n' },
    cli: "sh run.sh",
  },
  "a forked child with its own environment": {
    files: starter('child.fork("src/main.js", process.argv.slice(2), { env: {} });'),
    cli: "node src/start.js",
  },
  "a synchronous child with its own environment": {
    files: starter(
      'child.execFileSync(process.execPath, ["src/main.js", process.argv[2]], { env: {}, stdio: "inherit" });',
    ),
    cli: "node src/start.js",
  },
  "a worker with its own environment": {
    files: starter('new Worker("./src/main.js", { env: {}, argv: process.argv.slice(2) });'),
    cli: "node src/start.js",
  },
  "a worker that is still alive at the exit": {
    files: {
      ...TS,
      "src/alive.ts":
        'import "./main.js";\nimport { parentPort } from "node:worker_threads";\nsetInterval(() => parentPort!.postMessage(1), 50);',
      "src/start.ts":
        'import { Worker } from "node:worker_threads";\nnew Worker("./dist/alive.js", { argv: process.argv.slice(2) }).on("message", process.exit.bind(process, 0));',
      ...tsconfig({ sourceMap: true }),
    },
    build: "tsc",
    cli: "node dist/start.js",
  },
};

for (const [name, launcher] of Object.entries(LAUNCHERS)) {
  test.skipIf(launcher.skip)(`${name}: the answer is what the functions print`, async () => {
    await compare(project({ ...launcher.files, ...RUN }, {}, { tools: true }), launcher);
  });
}

test.each([
  ["tsc", { ...TS, ...tsconfig() }, "tsc"],
  [
    "a bundle whose map has only lines, as one",
    {
      ...TS,
      "lines.map": {
        version: 3,
        sources: ["../src/shapes.ts"],
        names: [],
        mappings: `AAAA${";AACA".repeat(60)}`,
      },
    },
    `${esbuild("--format=esm --sourcemap")} && cp lines.map dist/main.js.map`,
  ],
  [
    "a bundle behind a launcher",
    { ...TS, "bin.js": 'import "./dist/all.js";' },
    `${esbuild("--format=esm")} && mv dist/main.js dist/all.js`,
  ],
])("%s without source maps cannot be judged, and the setting is named", async (_, files, build) => {
  const repo = project(
    { ...files, ...RUN },
    { build, commands: { cli: "bin.js" in files ? "node bin.js" : "node dist/main.js" } },
    { tools: true },
  );
  repo.commit({ "src/unloaded.ts": "export const unloaded = 1;" });
  const report = await judge(repo);
  expect(report.verdict).toBe("error");
  expect(report.findings[0].fix).toContain('"sourceMap": true');
  expect(existsSync(join(repo.dir, "dist"))).toBe(false);
});
