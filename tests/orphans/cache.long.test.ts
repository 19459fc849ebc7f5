import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findOrphans } from "fitness-gate/orphan-detector";
import { judgeOrphans } from "#orphan-detector";
import { selectTrees } from "#project";
import { makeRepo, repoAt, tempDir } from "../support/index.js";
import { APP, placeOf } from "./support.js";

const NAMES = ["main", "a", "b", "c"];
const FILES = {
  ...APP,
  "src/main.ts": `import { used } from "./a.js"; used();`,
  "src/a.ts": "export function used() {}\nexport function idle() {}",
};
const folderOf = ({ dir }) => join(dir, ".git/fitness-gate/orphans");
const logOf = (repo) => join(folderOf(repo), readdirSync(folderOf(repo))[0]);

/** A process reads a cache file once, so a copy of the repository stands in for a later process. */
function copyOf(repo) {
  const dir = tempDir();
  cpSync(repo.dir, dir, { recursive: true });
  return repoAt(dir);
}

const name = fc.constantFrom(...NAMES);
const statement = fc
  .tuple(name, fc.constantFrom("f()", "g()", "K", "f().m()", "K.make().n()"), fc.boolean())
  .map(([from, use, isLive]) => (isLive ? `${from}.${use};` : `function h${from}() { ${from}.${use}; }`));
const source = fc.array(statement, { maxLength: 3 }).map(
  (body) => `${NAMES.map((it) => `import * as ${it} from "@/${it}";`).join("")}
    export class K { static make() { return new K(); } m() {} n() {} }
    export function f() { return new K(); }
    export function g() { ${body[0] ?? ""} }
    ${body.slice(1).join("\n")}`,
);
const edit = fc.oneof(
  {
    weight: 5,
    arbitrary: fc
      .tuple(name, fc.constantFrom("src", "lib"), source)
      .map(([it, folder, text]) => ({ [`${folder}/${it}.ts`]: text })),
  },
  fc
    .constantFrom("src", "lib")
    .map((it) => ({ "tsconfig.json": { compilerOptions: { paths: { "@/*": [`./${it}/*`] } } } })),
  name.map((it) => ({ Dockerfile: `CMD node src/${it}.ts` })),
  name.map((it) => ({ "test/x.test.ts": `import { f, K } from "../src/${it}.js";` })),
);

test("cached and uncached answers are equal over random edits", async () => {
  let repo = makeRepo(FILES);
  const answers = new Set();
  for (const [at, files] of fc.sample(edit, { seed: 3, numRuns: 20 }).entries()) {
    if (at % 5 === 4) repo = copyOf(repo);
    repo.commit(files);
    // Every other edit is followed by one that changes no reference, which the cache answers without a walk.
    if (at % 2 === 1) {
      await findOrphans({ cwd: repo.dir });
      const [path] = at % 4 === 1 ? ["src/a.ts"] : Object.keys(files);
      const text = repo.read(path);
      repo.commit({
        [path]: `\n${text.replace(at % 3 ? "m() {" : "n() {", "$& 1;").replace("idle() {", "$& 2;")}`,
      });
    }
    for (const base of ["HEAD~1", undefined]) {
      const answer = await findOrphans({ cwd: repo.dir, base });
      expect(answer).toEqual(await findOrphans({ cwd: repo.dir, base, cache: false }));
      answers.add(JSON.stringify(answer));
    }
  }
  expect(answers.size).toBeGreaterThan(10);
});

test("the cache sees what bears on a role: a header, a test's import, and a file that is not source", async () => {
  const repo = makeRepo({
    ...FILES,
    "src/mocks/server.ts": "export const server = 1;",
    "src/vendor/pad.ts": "export const pad = 1;",
    "src/a.test.ts": "",
    "src/vendor/trim.ts": "export const trim = 1;",
  });
  const judgedAfter = async (files) => {
    await findOrphans({ cwd: repo.dir });
    repo.commit(files);
    await findOrphans({ cwd: repo.dir, base: "HEAD~1" });
    const { files: judged } = await judgeOrphans(await selectTrees({ cwd: repo.dir, base: "HEAD" }), {});
    return judged.filter((path) => /mocks|vendor/.test(path));
  };
  expect(await judgedAfter({ "src/vendor/trim.ts": "/*! trim */ export const trim = 1;" })).toEqual([
    "src/mocks/server.ts",
    "src/vendor/pad.ts",
  ]);
  expect(await judgedAfter({ "src/a.test.ts": `import "./mocks/server.js";` })).toEqual([
    "src/vendor/pad.ts",
  ]);
  expect(await judgedAfter({ "src/vendor/LICENSE.md": "MIT" })).toEqual([]);
});

test("a cache that is cut, garbled or of another version is rebuilt", async () => {
  const start = makeRepo(FILES);
  const expected = await findOrphans({ cwd: start.dir });
  expect(expected.findings.map(placeOf)).toEqual(["src/a.ts#idle"]);
  const damages = [
    (bytes) => bytes.subarray(0, bytes.length - 9),
    (bytes) => Buffer.from(bytes.toString().replaceAll("idle", "ixle")),
    (bytes) => Buffer.concat([Buffer.from("\0\0 junk\n"), bytes]),
  ];
  for (const damage of damages) {
    const repo = copyOf(start);
    const damaged = damage(readFileSync(logOf(repo)));
    writeFileSync(logOf(repo), damaged);
    expect(await findOrphans({ cwd: repo.dir })).toEqual(expected);
    expect(readFileSync(logOf(repo), "utf8")).not.toMatch(/ixle|junk/);
    expect(readFileSync(logOf(repo)).equals(damaged)).toBe(false);
  }
  const repo = copyOf(start);
  rmSync(logOf(repo));
  writeFileSync(join(folderOf(repo), "v0-old.log"), "old");
  expect(await findOrphans({ cwd: repo.dir })).toEqual(expected);
  expect(readdirSync(folderOf(repo))).toEqual(readdirSync(folderOf(start)));
});

test("a cache that cannot be written only costs time, and --no-cache writes none", async () => {
  const repo = makeRepo(FILES);
  await findOrphans({ cwd: repo.dir, cache: false });
  expect(existsSync(folderOf(repo))).toBe(false);
  repo.write({ ".git/fitness-gate": "a file in the folder's place" });
  expect((await findOrphans({ cwd: repo.dir })).findings).toHaveLength(1);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
});

test("processes that write the cache at once agree, and leave it usable", async () => {
  const repo = makeRepo(FILES);
  const runs = await Promise.all([1, 2, 3].map(() => repo.cli(["orphans", "--format", "json"])));
  const size = statSync(logOf(repo)).size;
  runs.push(await repo.cli(["orphans", "--format", "json"]));
  for (const { json } of runs) expect(json.findings.map(placeOf)).toEqual(["src/a.ts#idle"]);
  // The library finds what the bundled command wrote, and adds nothing.
  const log = logOf(repo);
  await findOrphans({ cwd: repo.dir });
  expect([logOf(repo), statSync(log).size]).toEqual([log, size]);
});
