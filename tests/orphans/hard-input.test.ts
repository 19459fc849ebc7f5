import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "#core";
import { findOrphans, why } from "fitness-gate/orphan-detector";
import { makeRepo, must, tempDir, writeFiles } from "../support/index.js";
import { APP, judge, orphansOf, placeOf } from "./support.js";

const PAIR = "export function used() {}\nexport function idle() {}\n";
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");

test("a file with a syntax error is named, and all that it could use stays live", async () => {
  const { findings } = await judge({
    "src/main.ts": `import { run } from "./broken.js"; class Job { go() {} } run(new Job());`,
    "src/broken.ts": `import { Store } from "./a.js";\nexport function run(job {\n  new Store().load();`,
    "src/a.ts": "export class Store { load() {} }",
    "src/b.ts": PAIR,
  });
  expect(findings).toMatchObject([
    { rule: "orphan", file: "src/b.ts" },
    { rule: "unparsed-source", file: "src/broken.ts", line: 2, severity: "note" },
  ]);
});

test("a BOM, CRLF, UTF-16 and names outside ASCII, in git and out of it", async () => {
  const files = {
    ...APP,
    "src/main.ts": `\ufeffimport { größe } from "./größe 日本.js";\r\nimport { used } from "./wide.js";\r\ngröße(); used();\r\n`,
    "src/größe 日本.ts": "\ufeffexport function größe() {}\r\n\r\nexport function 未使用() {}\r\n",
    "src/wide.ts": Buffer.from(`\ufeff${PAIR}`, "utf16le"),
  };
  for (const cwd of [makeRepo(files).dir, writeFiles(tempDir(), files)]) {
    const { findings } = await findOrphans({ cwd });
    expect(findings.map((it) => `${placeOf(it)}:${it.line}`)).toEqual([
      "src/größe 日本.ts#未使用:3",
      "src/wide.ts#idle:2",
    ]);
  }
});

test("cycles of imports, re-exports, base classes, aliases and configurations", async () => {
  const dead = await orphansOf({
    "tsconfig.json": { extends: "./tsconfig.json" },
    "src/main.ts": `import { a, A, ghost } from "./a.js"; import "./c.cjs"; a(); new A().m(); ghost.x(); type T = U; type U = T; (a as any as T).y;`,
    "src/a.ts": `import { b, B } from "./b.js"; export * from "./b.js"; export { ghost } from "./b.js"; export const a = () => b(); export class A extends B { m() {} }`,
    "src/b.ts": `import { a, A } from "./a.js"; export * from "./a.js"; export { ghost } from "./a.js"; export const b = () => a(); export class B extends A {} export function idle() {}`,
    "src/c.cjs": `module.exports = require("./d.cjs"); module.exports.x.y();`,
    "src/d.cjs": `module.exports = require("./c.cjs");`,
  });
  expect(dead).toEqual(["idle"]);
});

test("chains of 10,000 calls, one live and one dead", async () => {
  const chain = (name, end) =>
    `${lines(10_000, (at) => `function ${name}${at}() { return ${name}${at + 1}(); }`)}\nfunction ${name}10000() { ${end} }`;
  const cwd = writeFiles(tempDir(), {
    ...APP,
    "src/main.ts": `class End { reached() {} }\n${chain("live", "return new End();")}\n${chain("dead", "")}\nlive0().reached();`,
  });
  const { findings } = await findOrphans({ cwd });
  expect(findings).toHaveLength(10_001);
  expect(findings.filter(({ evidence }) => evidence.deadRoot !== "src/main.ts#dead0").map(placeOf)).toEqual([
    "src/main.ts#dead0",
  ]);
  expect((await why("src/main.ts#live10000", { cwd })).path).toHaveLength(10_002);
});

test("a chain of 2,000 barrels", async () => {
  const barrels = Array.from({ length: 2000 }, (_, at) => [
    `src/b${at}.ts`,
    `export ${at % 2 ? "*" : "{ Store }"} from "./b${at + 1}.js";`,
  ]);
  const dead = await orphansOf({
    ...Object.fromEntries(barrels),
    "src/main.ts": `import { Store } from "./b0.js"; new Store().load();`,
    "src/b2000.ts": "export class Store { load() {} } export function idle() {}",
  });
  expect(dead).toEqual(["idle"]);
});

test("a generated file of 5 MB, and one nested too deeply to parse", async () => {
  const { findings } = await judge({
    "src/main.ts": `import { TABLE } from "./table.js"; import "./nested.js"; console.log(TABLE);`,
    "src/table.ts": `import { used } from "./a.js";\nexport const TABLE = [${lines(40_000, (at) => `{ id: ${at}, text: "${"x ".repeat(50)}", make: used },`)}];`,
    "src/nested.ts": `import { only } from "./b.js"; ${"(".repeat(20_000)}only${")".repeat(20_000)}();`,
    "src/a.ts": PAIR,
    "src/b.ts": "export function only() {}",
  });
  expect(findings.map((it) => `${it.rule} ${placeOf(it)}`)).toEqual([
    "orphan src/a.ts#idle",
    "unparsed-source src/nested.ts",
  ]);
});

test("source past the size limit is refused by name; data of that size is not read", async () => {
  const repo = makeRepo({ ...APP, "src/main.ts": "", "data.json": "" });
  truncateSync(join(repo.dir, "data.json"), LIMITS.fileSize.most + 1);
  expect((await findOrphans({ cwd: repo.dir })).findings).toEqual([]);
  truncateSync(join(repo.dir, "src/main.ts"), LIMITS.fileSize.most + 1);
  await expect(findOrphans({ cwd: repo.dir })).rejects.toThrow(
    /src\/main\.ts has \d+ bytes, past the fileSize limit/,
  );
  repo.git("add", "src/main.ts");
  await expect(findOrphans({ cwd: repo.dir })).rejects.toThrow(
    /src\/main\.ts has \d+ bytes, past the fileSize limit/,
  );
});

test("a tree past the file count limit is refused", async () => {
  const repo = makeRepo({ a: "" });
  const tree = (count, entry) =>
    must("git", ["mktree"], { cwd: repo.dir, input: `${lines(count, (at) => `${entry}\t${at}`)}\n` });
  const folder = tree(1000, `100644 blob ${repo.git("rev-parse", "HEAD:a")}`);
  const head = repo.git(
    "commit-tree",
    "-m",
    "Many",
    tree(LIMITS.fileCount.most / 1000 + 1, `040000 tree ${folder}`),
  );
  await expect(findOrphans({ cwd: repo.dir, head })).rejects.toThrow("past the fileCount limit");
});
