import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runGate } from "fitness-gate";
import { expect, test } from "vitest";
import { ROOT } from "../support/index.js";
import { project, scenario } from "./support.js";

const FIXTURES = join(ROOT, "tests/fixtures/orphans");
const CASES = Object.entries(JSON.parse(readFileSync(join(FIXTURES, "expected.json"), "utf8")));

const filesOf = (directory) =>
  Object.fromEntries(
    readdirSync(directory, { recursive: true })
      .filter((path) => statSync(join(directory, path)).isFile())
      .map((path) => [path, readFileSync(join(directory, path), "utf8")]),
  );

const covers = ({ file, symbol }, item) =>
  file === item.file && (symbol === undefined || `${item.symbol}.`.startsWith(`${symbol}.`));

/** A bundle is the cheapest to run, but cannot load files that the program finds for itself. */
function launcherOf(name, { entry, build }) {
  if (build) return { build: "tsc --sourceMap --noCheck", start: entry };
  if (!entry.endsWith(".ts")) return { start: entry };
  if (/template-import|readdir/.test(name)) return { start: `--import tsx ${entry}` };
  const flags = "--bundle --platform=node --format=esm --sourcemap --outfile=dist/main.mjs";
  return { build: `esbuild ${entry} ${flags}`, start: "dist/main.mjs" };
}

test("the labelled projects hold 28 dead functions", () => {
  expect(CASES.flatMap(([, { items }]) => items.filter(({ dead }) => dead))).toHaveLength(28);
});

test.each(CASES)("the whole gate refuses the dead functions of %s, and no others", async (name, labels) => {
  const { runs, items } = labels;
  const files = filesOf(join(FIXTURES, name));
  const settings = Object.entries(files).filter(([path]) => path.endsWith(".json"));
  const { start, ...launcher } = launcherOf(name, labels);
  const repo = project(
    Object.fromEntries(settings),
    // Some programs print nothing for some arguments, and a scenario must expect output.
    { ...launcher, commands: { cli: `echo started && node ${start}` }, scenarios: { demand: "measured" } },
    { tools: true },
  );
  const scenarios = runs.map((args, at) => scenario(`run-${at}`, { args, expect: { stdout: "started" } }));
  repo.commit(Object.assign(files, ...scenarios));

  const { verdict, findings } = await runGate({ cwd: repo.dir });
  const blocking = findings.filter(({ severity }) => severity !== "note");
  const dead = items.filter((item) => item.dead);
  expect(items.filter((item) => blocking.some((finding) => covers(finding, item)))).toEqual(dead);
  expect(blocking.filter(({ rule }) => rule !== "orphan" && rule !== "never-ran")).toEqual([]);
  expect(verdict).toBe(dead.length > 0 ? "reject" : "approve");
});
