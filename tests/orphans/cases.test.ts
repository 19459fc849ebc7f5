import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findOrphans } from "fitness-gate/orphan-detector";
import { ROOT } from "../support/index.js";

const FOLDER = join(ROOT, "tests/fixtures/orphans");
const cases = Object.entries(JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8")));

test.each(cases)("%s: the dead functions are reported, and only they", async (name, { items }) => {
  const { findings } = await findOrphans({ cwd: join(FOLDER, name) });
  const isReported = ({ file, symbol }) =>
    findings.some(
      (it) =>
        it.rule === "orphan" && it.file === file && (!it.symbol || `${symbol}.`.startsWith(`${it.symbol}.`)),
    );
  expect(items.filter(isReported)).toEqual(items.filter(({ dead }) => dead));
});
