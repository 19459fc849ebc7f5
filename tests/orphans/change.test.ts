import { beforeAll, expect, test } from "vitest";
import { findOrphans } from "fitness-gate/orphan-detector";
import { makeRepo } from "../support/index.js";
import { placeOf } from "./support.js";

const MANIFEST = { name: "app", type: "module", bin: "src/main.ts", exports: "./src/index.ts" };
const MAIN = `import { greet, Store } from "./a.js";\nimport { shout } from "./b.js";\ngreet();\nnew Store().load();\n`;
const GREET = `export function greet() { return "hello"; }\n`;
const STORE = "export class Store { load() { return 1; } compact() { return 2; } }\n";
const DEBT = "export function debt(a) { return a + 40; }\n";
const SHOUT = "export function shout() { return upper(); }\nfunction upper() { return 3; }\n";
const OLD = "export function older(a) { return a * 7; }\nexport class Relic { keep() { return 9; } }\n";
const BASE = {
  "package.json": MANIFEST,
  "src/main.ts": `${MAIN}shout();\n`,
  "src/index.ts": `export { greet } from "./a.js";\nexport function extra() {}\n`,
  "src/a.ts": GREET + STORE + DEBT,
  "src/b.ts": SHOUT,
  "src/old.ts": OLD,
  "src/noise.ts": "console.log('never loaded, and long enough to be known when it moves');\n",
};

const CASES = [
  ["old debt never blocks", { "src/a.ts": `// moved down\n\n${GREET}${STORE}${DEBT}`, "README.md": "x" }, []],
  ["a new file", { "src/new.ts": "export function fresh() {}" }, ["reject orphan src/new.ts"]],
  [
    "a new function and a new method",
    { "src/a.ts": `${GREET}${STORE.replace("load", "sync() {} load")}${DEBT}export const fresh = () => {};` },
    ["reject orphan src/a.ts#Store.sync", "reject orphan src/a.ts#fresh"],
  ],
  [
    "untouched code whose last caller went",
    { "src/main.ts": MAIN },
    ["reject orphan src/b.ts#shout", "reject orphan src/b.ts#upper"],
  ],
  [
    "an untouched file whose last import went",
    { "src/main.ts": MAIN.replace(/.*b\.js.*/, "") },
    ["reject orphan src/b.ts"],
  ],
  [
    "deleting a caller with what it called",
    { "src/main.ts": MAIN.replace(/.*b\.js.*/, ""), "src/b.ts": null },
    [],
  ],
  [
    "moving dead files",
    {
      "src/old.ts": null,
      "src/lib/older.ts": OLD,
      "src/noise.ts": null,
      "src/lib/noise.ts": BASE["src/noise.ts"],
    },
    [],
  ],
  ["moving a dead function to a file of its own", { "src/a.ts": GREET + STORE, "src/debt.ts": DEBT }, []],
  [
    "renaming and reformatting dead code",
    {
      "src/a.ts":
        GREET + STORE.replace("compact", "squeeze") + DEBT.replace("debt", "owed").replace("{ ", "{\n  "),
      "src/old.ts": OLD.replace("Relic", "Fossil"),
    },
    [],
  ],
  ["a copy of dead code is new", { "src/copy.ts": DEBT }, ["reject orphan src/copy.ts"]],
  [
    "adding to a dead file or class",
    { "src/old.ts": `${OLD.replace("keep", "more() {} keep")}export function fresh() {}` },
    [
      "reject orphan src/old.ts#Relic.more",
      "reject orphan src/old.ts#fresh",
      "note orphan-grown src/old.ts#Relic",
    ],
  ],
  [
    "growing an orphan",
    { "src/a.ts": GREET + STORE + DEBT.replace("return", "const inner = () => 1; return inner() +") },
    ["note orphan-grown src/a.ts#debt"],
  ],
  [
    "exporting new or dead code from the index",
    {
      "src/index.ts": `export { greet, debt } from "./a.js"; export function extra() {} export function fresh() {}`,
    },
    ["review public-api-only src/a.ts#debt", "review public-api-only src/index.ts#fresh"],
  ],
  [
    "a new helper of code that was public already",
    {
      "src/index.ts": `export { greet } from "./a.js";\nexport function extra() { helper(); }\nfunction helper() {}`,
    },
    ["note public-api-only src/index.ts#helper"],
  ],
  [
    "the application stops using a public export",
    { "src/main.ts": `${MAIN.replace("greet();", "")}shout();` },
    ["note public-api-only src/a.ts#greet"],
  ],
  [
    "declaring an entry point",
    {
      "package.json": { ...MANIFEST, scripts: { extra: "tsx src/extra.ts" } },
      "src/extra.ts": "function work() {} work();",
    },
    ["review entry-added src/extra.ts"],
  ],
  [
    "moving an entry point",
    {
      "package.json": { ...MANIFEST, bin: "src/cli.ts" },
      "src/main.ts": null,
      "src/cli.ts": BASE["src/main.ts"],
    },
    [],
  ],
  [
    "moving source to an exempt path",
    { "src/old.ts": null, "scripts/old.ts": OLD },
    ["review moved-to-exempt-path scripts/old.ts"],
  ],
  [
    "a name that production code may have too exempts nothing",
    { "src/coverage/recorder.js": DEBT, "src/latestHelpers.js": GREET },
    ["reject orphan src/coverage/recorder.js", "reject orphan src/latestHelpers.js"],
  ],
  ["a syntax error", { "src/b.ts": `${SHOUT}function (` }, ["review unparsed-source src/b.ts"]],
  [
    "a seam that a test uses",
    {
      "src/b.ts": `${SHOUT}export function resetForTests() {}\nexport function otherForTests() {}`,
      "test/b.test.ts": `import { resetForTests } from "../src/b.js";`,
    },
    [
      "note orphan src/b.ts#resetForTests",
      "reject orphan src/b.ts#otherForTests",
      "note exempt-file test/b.test.ts",
    ],
  ],
];

let repo;
beforeAll(() => void (repo = makeRepo(BASE)));

function judgeCommit(files, from = "main") {
  repo.git("checkout", "--quiet", "--detach", from);
  return findOrphans({ cwd: repo.dir, base: "main", head: repo.commit(files) });
}

test.each(CASES)("%s", async (_name, files, expected) => {
  const { findings } = await judgeCommit(files);
  expect(findings.map((it) => `${it.severity} ${it.rule} ${placeOf(it)}`)).toEqual(expected);
});

test("a documentation site may move into docs/, but production source may not go with it", async () => {
  const site = (folder, keep = true) => ({
    [`${folder}/package.json`]: keep ? { private: true, dependencies: { "@docusaurus/core": "3" } } : null,
    [`${folder}/src/pages/index.js`]: keep ? "export default function Home() { return 'welcome'; }\n" : null,
  });
  repo.git("checkout", "--quiet", "--detach", "main");
  const base = repo.commit(site("portal"));
  const moved = { ...site("portal", false), ...site("docs"), "src/old.ts": null, "docs/src/old.ts": OLD };
  const { findings } = await findOrphans({ cwd: repo.dir, base, head: repo.commit(moved) });
  expect(findings.map((it) => `${it.severity} ${it.rule} ${placeOf(it)}`).sort()).toEqual([
    "note exempt-file docs/src/pages/index.js",
    "review moved-to-exempt-path docs/src/old.ts",
  ]);
});

test("each added file that is exempt is listed with its role and reason, with a warm cache too", async () => {
  const { findings } = await judgeCommit({
    "coverage/prettify.js": GREET,
    "hack/release.js": "console.log(1);",
    "site/package.json": { name: "site", private: true },
    "site/page.js": GREET,
    "src/a.test.ts": GREET,
    "src/api.generated.ts": GREET,
    "src/types.d.ts": "export type A = 1;",
  });
  const notes = findings.filter(({ rule }) => rule === "exempt-file");
  expect(
    notes.map(({ file, severity, evidence }) => [file, severity, evidence.role, evidence.reason]),
  ).toEqual([
    ["coverage/prettify.js", "note", "development", "it is under coverage/, a folder of coverage reports"],
    ["hack/release.js", "note", "tooling", "it is a program away from the production code"],
    ["site/page.js", "note", "unjudged", "no entry point of site/package.json was found"],
    ["src/a.test.ts", "note", "test", "it has a name for tests"],
    ["src/api.generated.ts", "note", "generated", "it has a name for generated code"],
  ]);
  expect((await findOrphans({ cwd: repo.dir, base: "main" })).findings).toEqual(findings);
});

test("a patch that needs no walk still lists what it adds", async () => {
  await findOrphans({ cwd: repo.dir, head: "main" });
  const { findings } = await judgeCommit({ "node_modules/x/index.js": GREET });
  expect(findings).toMatchObject([{ rule: "exempt-file", evidence: { role: "generated" } }]);
});

test("an edit that makes a judged file exempt is listed", async () => {
  repo.git("checkout", "--quiet", "--detach", "main");
  const base = repo.commit({ "src/image.gen.ts": GREET });
  await findOrphans({ cwd: repo.dir });
  repo.commit({ "src/image.gen.ts": `// @generated\n${GREET}` });
  const { findings } = await findOrphans({ cwd: repo.dir, base });
  expect(findings).toMatchObject([{ rule: "exempt-file", file: "src/image.gen.ts" }]);
});

test("a finding says who refers to the orphan, what heads its chain and where it belongs", async () => {
  const { findings } = await judgeCommit({
    "src/main.ts": `${MAIN}import "./tools/all.js";`,
    "src/tools/all.ts": `import { readTool, editTool } from "./tools.js";\nconst TOOLS = [readTool, editTool];\nconsole.log(TOOLS);`,
    "src/tools/tools.ts":
      "export function readTool() {}\nexport function editTool() {}\nexport function grepTool() {}",
    "test/tools.test.ts": `import { grepTool } from "../src/tools/tools.js";`,
  });
  const [shout, upper, grep] = findings;
  expect(shout.message).toBe(
    "No entry point reaches shout any more. It is referred to only by an import that is never used (src/main.ts).",
  );
  expect(upper.evidence).toMatchObject({ deadRoot: "src/b.ts#shout", wasLive: true });
  expect(grep).toMatchObject({
    line: 3,
    evidence: { referrers: [{ kind: "test", file: "test/tools.test.ts" }] },
  });
  expect(grep.fix).toContain("where readTool, editTool are used, in src/tools/all.ts#TOOLS");
});

test("what merges is judged: base drops the caller that head's new code relied on", async () => {
  repo.git("checkout", "--quiet", "--detach", "main");
  const base = repo.commit({ "src/main.ts": MAIN });
  repo.git("checkout", "--quiet", "--detach", "main");
  const head = repo.commit({
    "src/b.ts": `${SHOUT.replace("upper()", "upper() + loud()")}function loud() {}`,
  });
  const { findings } = await findOrphans({ cwd: repo.dir, base, head });
  expect(findings.filter(({ rule }) => rule === "orphan").map(placeOf)).toEqual(["src/b.ts#loud"]);
});

test("a patch that fixes a broken manifest answers only for what it adds", async () => {
  repo.git("checkout", "--quiet", "--detach", "main");
  const base = repo.commit({ "package.json": "{ broken" });
  const head = repo.commit({ "package.json": MANIFEST, "src/new.ts": "export function fresh() {}" });
  expect((await findOrphans({ cwd: repo.dir, base, head })).findings.map(placeOf)).toEqual(["src/new.ts"]);
});
