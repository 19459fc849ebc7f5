import { expect, test } from "vitest";
import { APP, orphansOf } from "../../../../tests/support/in-memory.js";

const PAIR = "export function used() {}\nexport function idle() {}";
const start = (line) => ({ "package.json": { private: true, scripts: { start: line } } });

const CASES = [
  [
    "barrels: renamed, starred, namespaced and default",
    {
      "src/main.ts": `import main, { one, group } from "./lib"; main(); one(); group.used();`,
      "src/lib/index.ts": `export { used as one, idle as two } from "./a"; export * as group from "./b"; export * from "./c"; export { default } from "./d";`,
      "src/lib/a.ts": PAIR,
      "src/lib/b.ts": PAIR,
      "src/lib/c.ts": "export const starred = 1;",
      "src/lib/d.ts": "export default function () {}",
    },
    ["idle", "idle", "starred"],
  ],
  [
    "lazy imports: destructured, chained and awaited together",
    {
      "src/main.ts": `const { used } = await import("./a.js"); used(); import("./b.js").then((it) => it.used());
        const [c] = await Promise.all([import("./c.js")]); c.only();
        function never() { return import("./d.js"); }`,
      "src/a.ts": PAIR,
      "src/b.ts": PAIR,
      "src/c.ts": "export function only() {}",
      "src/d.ts": PAIR,
    },
    ["idle", "idle", "never", "src/d.ts"],
  ],
  [
    "a namespace that is passed on, and an instance that it exports",
    {
      "src/main.ts": `import * as a from "./a.js"; function start(it) { it.store.load(); } start(a);`,
      "src/a.ts":
        "class Store { load() {} drop() {} } export const store = new Store(); export function idle() {}",
    },
    ["Store.drop", "idle"],
  ],
  [
    "CommonJS in its usual forms",
    {
      ...start("node lib/main"),
      "lib/main.js": `const { a } = require("./a"); const b = require("./b"); const C = require("./c"); require("./d").d();
        a(); b.b(); new C().c(); require("./e")(); require("./all").f();`,
      "lib/a.js": "function a() {} function idleA() {} module.exports = { a, idleA };",
      "lib/b.js": "exports.b = () => exports.inner(); exports.inner = () => {}; exports.idleB = () => {};",
      "lib/c.js": "module.exports = class C { c() {} idleC() {} };",
      "lib/d.js": "class D { d() {} idleD() {} } module.exports = new D();",
      "lib/e/index.js": "module.exports = function () {};",
      "lib/all.js": `module.exports = { ...require("./f") };`,
      "lib/f.js": "module.exports = { f() {}, idleF() {} };",
    },
    ["C.idleC", "D.idleD", "idleA", "idleB", "idleF"],
  ],
  [
    "ESM that imports CommonJS, and createRequire",
    {
      "src/main.ts": `import a, { named } from "./a.cjs"; import { createRequire } from "node:module";
        const load = createRequire(import.meta.url); a.viaDefault(); named(); load("./b.cjs").b();`,
      "src/a.cjs": "exports.named = () => {}; exports.viaDefault = () => {}; exports.idleA = () => {};",
      "src/b.cjs": "exports.b = () => {}; exports.idleB = () => {};",
    },
    ["idleA", "idleB"],
  ],
  [
    "tsconfig with comments, extends, paths and baseUrl; package imports",
    {
      "package.json": {
        ...APP["package.json"],
        imports: { "#db/*": { node: "./dist/db/*.js", default: "./dist/web/*.js" } },
      },
      "config/tsconfig.base.json": `// shared\n{ "compilerOptions": { "baseUrl": "../src", "paths": { "@x/*": ["missing/*", "x/*"], }, } }`,
      "tsconfig.json": {
        extends: "./config/tsconfig.base",
        compilerOptions: { outDir: "dist", rootDir: "src" },
      },
      "src/main.ts": `import * as a from "@x/a"; import * as b from "util/b"; import * as c from "#db/c"; a.used(); b.used(); c.only();`,
      "src/x/a.ts": PAIR,
      "src/util/b.ts": PAIR,
      "src/db/c.ts": "export function only() {}",
      "src/web/c.ts": "export function only() {}",
    },
    ["idle", "idle"],
  ],
  [
    "an alias that only the bundler knows",
    { "src/main.ts": `import { used } from "@/lib/a"; used();`, "src/lib/a.ts": PAIR },
    ["idle"],
  ],
  [
    "workers, forks, spawns and commands in strings",
    {
      "src/main.ts": `import { fork, spawn, execSync } from "node:child_process"; import { Worker } from "node:worker_threads";
        import path from "node:path";
        fork(path.join(__dirname, "jobs", "a.js")); spawn(process.execPath, ["dist/jobs/b.js"]);
        new Worker(new URL("./jobs/c.js", import.meta.url)); execSync("bun /app/src/jobs/d.ts");
        function never() { fork("./jobs/e.js"); }`,
      ...Object.fromEntries(
        ["a", "b", "d", "e"].map((it) => [`src/jobs/${it}.ts`, "function work() {} work();"]),
      ),
      "src/jobs/c.ts": `import { parentPort } from "node:worker_threads"; export function idle() {} parentPort.postMessage(1);`,
    },
    ["idle", "never", "src/jobs/e.ts"],
  ],
  [
    "a file name in a list wires nothing",
    { "src/main.ts": `console.log(["src/a.ts"]);`, "src/a.ts": PAIR },
    ["idle", "used"],
  ],
  [
    "computed imports reach what their pattern can match",
    {
      "src/main.ts": `const name = process.argv[2];
        (await import("./locales/" + name + ".js")).default(); require(\`./drivers/\${name}/index\`).open();`,
      "src/locales/en.ts": "export default () => {}; export function idle() {}",
      "src/drivers/pg/index.ts": "export function open() {}",
      "src/other.ts": PAIR,
    },
    ["idle", "src/other.ts"],
  ],
  [
    "a folder given to a loader in another file, which walks it to any depth",
    {
      "src/main.ts": `import { loadAll } from "./loader.js"; import { join } from "node:path"; loadAll(join(import.meta.dirname, "commands"));`,
      "src/loader.ts": `import { readdirSync } from "node:fs";
        export async function loadAll(dir) { for (const f of readdirSync(dir, { recursive: true })) Object.values(await import(dir + "/" + f)); }`,
      "src/commands/ping.ts": "export const ping = { run() {} };",
      "src/commands/admin/ban.ts": "export const ban = { run() {} };",
      "src/other.ts": PAIR,
    },
    ["src/other.ts"],
  ],
  [
    "an index that loads its own folder",
    {
      ...start("node app.js"),
      "app.js": `require("./models").user.find();`,
      "models/index.js": `const fs = require("fs"), path = require("path"); const db = {};
        fs.readdirSync(__dirname).forEach((f) => { db[f] = require(path.join(__dirname, f))(); }); module.exports = db;`,
      "models/user.js": "module.exports = () => ({ find() {} });",
    },
    [],
  ],
  [
    "a computed sibling in lib/, which is source here",
    {
      ...start("node lib/main.js"),
      "lib/main.js": `require("./" + process.argv[2])();`,
      "lib/build.js": "module.exports = () => {};",
      "lint.config.js": "module.exports = { idle() {} };",
    },
    [],
  ],
  [
    "only a page makes a script's declarations global",
    {
      "package.json": { main: "a.js" },
      "a.js": "function idle() {}",
      "index.html": `<script src="page.js"></script><p onclick="greet()">`,
      "page.js": "function greet() {}",
    },
    ["idle"],
  ],
  [
    "import.meta.glob and jiti",
    {
      "src/main.ts": `import { createJiti } from "jiti"; console.log(import.meta.glob("./pages/*.ts"));
        (await createJiti(import.meta.url).import("./a.ts")).used();`,
      "src/pages/home.ts": "export const title = 1;",
      "src/a.ts": PAIR,
    },
    ["idle"],
  ],
  [
    "a method called import or required loads nothing, and hides nothing",
    {
      "src/main.ts": `import { z } from "zod"; import { join } from "node:path";
        class Keys { import(key) { key.check(); } } class Key { check() {} } new Keys().import(new Key());
        const schema = z.object({}).required(); console.log(join(import.meta.dirname, "plugins"));`,
      "src/plugins/a.ts": PAIR,
    },
    ["schema", "src/plugins/a.ts"],
  ],
  [
    "a wrapper around import, under any name",
    {
      "src/main.ts": `import { bring } from "./bring.js"; (await bring("./a")).used();`,
      "src/bring.ts": "export const bring = (name) => import(name);",
      "src/a.ts": "export function used() {}",
      "src/b.ts": PAIR,
    },
    ["src/b.ts"],
  ],
  [
    "JSX: components, members, props, lazy pages and the factory that tsconfig names",
    {
      ...start("tsx src/main.tsx"),
      "tsconfig.json": { compilerOptions: { jsxFactory: "h", jsxFragmentFactory: "Frag" } },
      "src/main.tsx": `import { lazy } from "react"; import { h, Frag } from "./h"; import { Card, Idle, Ui } from "./ui";
        class Store { load() {} spare() {} } const Page = lazy(() => import("./page"));
        console.log(<><Card store={new Store()} /><Ui.Button /><Page /></>);`,
      "src/h.ts": "export function h() {} export function Frag() {} export function unused() {}",
      "src/page.tsx": "export default function Page() {}",
      "src/ui.tsx": `export const Card = ({ store }) => <p onClick={() => store.load()} />; export const Idle = () => <p />;
        export const Ui = { Button: () => <b />, Link: () => <a /> };`,
    },
    ["Idle", "Store.spare", "Ui.Link", "unused"],
  ],
  [
    "imports in components of other languages",
    {
      "src/main.ts": `import App from "./App.vue"; console.log(App);`,
      "src/App.vue": `<script setup lang="ts">\nimport { used } from "./a";\n</script><template>{{ used() }}</template>`,
      "src/B.svelte": `<script>import { Store } from "./b.js"; new Store().load();</script>`,
      "src/C.astro": `---\nimport c from "./c";\n---`,
      "src/a.ts": PAIR,
      "src/b.ts": "export class Store { load() {} }",
      "src/c.ts": "export default 1;",
    },
    ["idle"],
  ],
  [
    "types alone are never orphans, and keep no value alive",
    {
      "src/main.ts": `import type { Shape } from "./types"; import { type Cache } from "./cache"; let a: Shape, b: Cache;`,
      "src/types.ts": "export interface Shape {}",
      "src/spare-types.ts": "export type Spare = string;",
      "src/cache.ts": "export class Cache { clear() {} }",
    },
    ["Cache"],
  ],
  [
    "a flag that another file fixes, and an import for its effect",
    {
      "src/main.ts": `import { ON, OFF } from "./flags"; import { used, idle } from "./a"; import "./effect"; if (ON) used(); if (OFF) idle();`,
      "src/flags.ts": "export const ON = true; export const OFF = false;",
      "src/a.ts": PAIR,
      "src/effect.ts": "function patch() {} patch();",
      "src/forgotten.ts": "console.log(1);",
    },
    ["idle", "src/forgotten.ts"],
  ],
  [
    "what production imports is production, wherever it sits",
    {
      "src/main.ts": `import { used } from "../scripts/a"; used();`,
      "scripts/a.ts": PAIR,
      "scripts/b.ts": PAIR,
    },
    ["idle"],
  ],
];

test.each(CASES)("%s", async (_name, files, dead) => {
  expect(await orphansOf(files)).toEqual(dead);
});

test("a path that names a file of another package may use all that it exports", async () => {
  const files = {
    "src/main.ts": 'console.log("ui/kit.ts");',
    "kit/package.json": { name: "kit", private: true },
    "kit/ui/kit.ts": "export function button() {} function idle() {}",
  };
  expect(await orphansOf(files)).toEqual(["idle"]);
  const imported = { ...files, "src/main.ts": `import "../kit/ui/kit.js"; ${files["src/main.ts"]}` };
  expect(await orphansOf(imported)).toEqual(["button", "idle"]);
});
