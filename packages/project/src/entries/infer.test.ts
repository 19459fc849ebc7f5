import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { readDirectory } from "#core";
import { Store } from "../cache/store.js";
import { readProject } from "../project.js";
import { inferEntries } from "./infer.js";

async function infer(files, commands) {
  const root = mkdtempSync(join(tmpdir(), "entries-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return inferEntries(
    await readProject({ snapshot: await readDirectory(root), store: new Store() }),
    commands,
  );
}

const filesOf = ({ entries }) => entries.map(({ file }) => file).sort();
const sources = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
/** The same name in every folder, so that a wrong directory gives a wrong file. */
const MAINS = sources("main.js", "a/main.js", "a/b/main.js", "b/main.js", "my app/main.js");
const withScripts = (scripts) => ({ ...MAINS, "package.json": { private: true, scripts } });

describe("the directory of a command", () => {
  test.each([
    ["cd a && node main.js && cd ../b && node main.js", ["a/main.js", "b/main.js"]],
    ["cd a && cd b && node main.js", ["a/b/main.js"]],
    ["node main.js && cd a", ["main.js"]],
    ["cd a; cd ..; node main.js", ["main.js"]],
    ["(cd a && make) && node main.js", ["main.js"]],
    ["pushd a && node main && popd && node b/main", ["a/main.js", "b/main.js"]],
    ['cd "my app" && node main.js', ["my app/main.js"]],
    ['node "my app/main.js"', ["my app/main.js"]],
    ["cd a || node main.js", ["main.js"]],
    ["cd a || cd b; node main.js", ["a/main.js", "b/main.js"]],
    ["sh -c 'cd a && node main.js' && node b/main.js", ["a/main.js", "b/main.js"]],
    ["cd a && concurrently 'cd b && node main.js' 'node ../main.js'", ["a/b/main.js", "main.js"]],
    ['cd "$INIT_CWD/b" && node main.js', ["b/main.js"]],
    ["cd /srv/app/a && node main.js", ["a/main.js"]],
    ["cd elsewhere && node main.js", []],
    ["echo cd a && node main.js", ["main.js"]],
  ])("in the start script %j", async (start, files) => {
    expect(filesOf(await infer(withScripts({ start })))).toEqual(files);
  });

  test("in a command of the policy", async () => {
    expect(filesOf(await infer(withScripts({}), ["cd a && cd b && node main.js"]))).toEqual(["a/b/main.js"]);
  });

  test.each([
    ["run.sh", "cd a\nnode main.js\ncd ../b\nnode main.js\n", ["a/main.js", "b/main.js"]],
    ["run.sh", "(\n  cd a\n  make\n)\n# cd b\nnode main.js\n", ["main.js"]],
    ["bin/run", '#!/bin/sh\ncd "$(dirname "$0")/../a/b" || exit\nexec node main.js\n', ["a/b/main.js"]],
    ["Procfile", "web: cd a && cd b && node main.js\nworker: node main.js\n", ["a/b/main.js", "main.js"]],
    ["Dockerfile", 'RUN cd a && make\nCMD ["sh", "-c", "(cd b && node main.js)"]\n', ["b/main.js"]],
  ])("in %s: %j", async (path, text, files) => {
    expect(filesOf(await infer({ ...withScripts({}), [path]: text }))).toEqual(files);
  });

  test("decides whose script `npm run` starts", async () => {
    const tree = (start) => ({
      ...withScripts({ start, worker: "launch main.js" }),
      "a/package.json": { private: true },
    });
    expect(filesOf(await infer(tree("cd b && npm run worker")))).toEqual(["main.js"]);
    expect(filesOf(await infer(tree("cd a && npm run worker")))).toEqual([]);
  });
});

test.each([
  ["cross-env A=1 tsx watch a/main.js", ["a/main.js"]],
  ["node -r ./a/main --import=./b/main.js main", ["a/main.js", "b/main.js", "main.js"]],
  ["NODE_OPTIONS='--import ./a/main.js' serve", ["a/main.js"]],
  ["nodemon --exec 'tsx a/main.js'", ["a/main.js"]],
  [`node -e "const it = require('./a/main.js')"`, ["a/main.js"]],
  ["./a/main.js b/main.js", ["a/main.js"]],
  ["node a/main.js main", ["a/main.js"]],
  ["node a/main.js > b/main.js", ["a/main.js"]],
  ["node a/main.js | tee b/main.js", ["a/main.js"]],
  ["echo 'Now run node a/main.js' # node main.js", []],
  ["bun run main", []],
  ["wc a/main.js", []],
])("the files that the script %j runs", async (job, files) => {
  expect(filesOf(await infer(withScripts({ job })))).toEqual(files);
});

test("a script gives a bundler's input as hosted, and a development script's program as a tool", async () => {
  const found = await infer(
    withScripts({ build: "cd a && esbuild main.js --platform node", lint: "node main.js > b/main.js" }),
  );
  expect(found.entries).toMatchObject([{ file: "a/main.js", kind: "hosted" }]);
  expect([...found.tools].sort()).toEqual(["a/main.js", "b/main.js", "main.js"]);
  expect(found.isApplication).toBe(false);
});

test("a page's script is marked so, even where something else names it first", async () => {
  const { entries } = await infer({
    ...MAINS,
    "package.json": { private: true, host: ["./a/main.js", "./b/main.js"] },
    "index.html": '<script src="a/main.js"></script>',
  });
  expect(entries.filter((it) => it.isInPage).map(({ file }) => file)).toEqual(["a/main.js"]);
});

test.each([
  ["dist/", []],
  ["./src", []],
  ["./", []],
  ["src/plugins", ["src/plugins/a.ts", "src/plugins/b/index.ts"]],
  ["./dist/plugins/", ["src/plugins/a.ts", "src/plugins/b/index.ts"]],
])("the folder %s under an unknown key gives the entry points %j", async (folder, expected) => {
  const found = await infer({
    ...sources("src/view.ts", "src/plugins/a.ts", "src/plugins/b/index.ts", "src/plugins/b/helper.ts"),
    "package.json": { private: true, build: { files: [folder] } },
  });
  expect(filesOf(found)).toEqual(expected);
});

test("WXT's entry points may lie in a folder that a condition chooses", async () => {
  const found = await infer({
    ...sources("src/a/background.ts", "src/b/background.ts", "src/c/background.ts"),
    "package.json": { private: true, devDependencies: { wxt: "*" } },
    "wxt.config.ts": 'export default { srcDir: "src", entrypointsDir: isFirefox ? "a" : "b" };',
  });
  expect(filesOf(found)).toEqual(["src/a/background.ts", "src/b/background.ts"]);
});

test("a build's computed folder takes in no index further down", async () => {
  const found = await infer({
    ...sources("src/home/index.ts", "src/home/menu/index.ts", "src/about/index.ts"),
    "package.json": { private: true },
    "webpack.config.js":
      "const page = (name) => `./src/${name}/index.ts`; module.exports = { entry: page(x) };",
  });
  expect(filesOf(found)).toEqual(["src/about/index.ts", "src/home/index.ts"]);
});

describe("a framework's convention", () => {
  const pages = sources("pages/a.tsx", "pages/test-drive.tsx", "pages/a.test.tsx", "lib/pages/b.tsx");

  test("applies to a package that depends on the framework", async () => {
    const found = await infer({ ...pages, "package.json": { dependencies: { next: "*" } } });
    expect(filesOf(found)).toEqual(["pages/a.tsx", "pages/test-drive.tsx"]);
  });

  test("applies beside its configuration in a workspace whose root has the dependency", async () => {
    const found = await infer({
      ...sources("a/site/next.config.js", "a/site/pages/a.tsx", "a/pages/b.tsx", "b/pages/c.tsx"),
      "package.json": { private: true, workspaces: ["a", "b"], devDependencies: { next: "*" } },
      "a/package.json": { name: "a", private: true },
      "b/package.json": { name: "b", private: true },
    });
    expect(filesOf(found).filter((it) => it.endsWith(".tsx"))).toEqual(["a/site/pages/a.tsx"]);
  });

  test("does not apply to a plug-in for the framework", async () => {
    const manifest = { devDependencies: { next: "*" }, peerDependencies: { next: "*" } };
    expect(filesOf(await infer({ ...pages, "package.json": manifest }))).toEqual([]);
  });

  test("applies to a package that holds its marker", async () => {
    const found = await infer({ ...sources("api/a.ts", "b.ts"), "package.json": {}, "vercel.json": {} });
    expect(filesOf(found)).toEqual(["api/a.ts"]);
  });
});
