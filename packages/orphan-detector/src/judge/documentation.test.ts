import { expect, test } from "vitest";
import { readProject, Store } from "#project";
import { snapshotOf } from "../../../../tests/support/in-memory.js";
import { baselineSummary } from "../analysis/summary.js";
import { movedWithDocumentation } from "./documentation.js";

const APP = { "package.json": { scripts: { start: "tsx src/main.ts" } }, "src/main.ts": "run();" };
const SITE = { name: "site", private: true, dependencies: { "@docusaurus/core": "3" } };
const PAGE = "src/pages/index.tsx";
const siteIn = (folder, manifest = SITE) => ({
  [`${folder}/package.json`]: manifest,
  [`${folder}/${PAGE}`]: "export default function Home() {}",
});
const MOVE = [`docs/${PAGE}`, `portal/${PAGE}`];

test.each([
  ["a whole site", {}, {}, MOVE, true],
  ["a web application", siteIn("portal", { ...SITE, dependencies: { next: "15" } }), {}, MOVE, false],
  ["a program with a site", siteIn("portal", { ...SITE, bin: PAGE }), {}, MOVE, false],
  [
    "a site that a sibling depends on",
    { "package.json": { ...APP["package.json"], dependencies: { site: "file:./portal" } } },
    {},
    MOVE,
    false,
  ],
  ["a page whose site stays", {}, { "portal/package.json": SITE }, MOVE, false],
  ["a file that joins the site as it moves", {}, {}, ["docs/src/main.ts", "src/main.ts"], false],
  ["a file that leaves the site as it moves", {}, {}, ["scripts/home.tsx", `portal/${PAGE}`], false],
])("moving %s", async (_name, before, after, [to, from], isHarmless) => {
  const treeOf = (files) => ({ snapshot: snapshotOf({ ...APP, ...files }), store: new Store() });
  const tree = treeOf({ ...siteIn("portal"), ...before });
  const base = { tree, summary: await baselineSummary(tree, {}) };
  const head = await readProject(treeOf({ ...siteIn("docs"), ...after }));
  expect((await movedWithDocumentation(new Map([[to, from]]), base, head)).has(to)).toBe(isHarmless);
});
