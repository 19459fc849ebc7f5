import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { generatedFiles } from "../../scripts/generated.mjs";
import { ROOT } from "../support/index.js";

const read = (name) => readFileSync(join(ROOT, name), "utf8");

test("the schemas and the page of rules are current; `npm run generate` writes them", async () => {
  for (const [name, text] of Object.entries(await generatedFiles())) expect(read(name), name).toBe(text);
});

test.each([
  ["policy", "examples/agent/.fitness-gate/policy.json"],
  ["scenario", "examples/agent/.fitness-gate/scenarios/price.json"],
])("the %s schema accepts the example, and refuses an unknown key", (name, example) => {
  const validate = addFormats(new Ajv()).compile(JSON.parse(read(`schemas/${name}.json`)));
  const value = JSON.parse(read(example));
  expect([validate(value), validate({ ...value, unknown: 1 })]).toEqual([true, false]);
});
