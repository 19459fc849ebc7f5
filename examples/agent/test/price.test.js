import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePrice, priceTool } from "../dist/tools/price.js";

await test("a price is read without its currency", () => {
  assert.equal(parsePrice("$11.50"), 11.5);
});

await test("an unknown item is no error", () => {
  assert.equal(priceTool.run("tea"), "We do not sell tea.");
});
