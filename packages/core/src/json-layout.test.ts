import fc from "fast-check";
import { expect, test } from "vitest";
import { formatJson } from "./json-layout.js";

test("a value that fits stays on one line, and one that does not is spread", () => {
  const steps = ["<Down>", "<Enter>", "<Escape>"].map((keys) => ({ keys, expect: { screen: "Ready" } }));
  expect(formatJson({ args: [], stdin: undefined, model: [{ say: "Hi" }], steps })).toBe(`{
  "args": [],
  "model": [{ "say": "Hi" }],
  "steps": [
    { "keys": "<Down>", "expect": { "screen": "Ready" } },
    { "keys": "<Enter>", "expect": { "screen": "Ready" } },
    { "keys": "<Escape>", "expect": { "screen": "Ready" } }
  ]
}`);
});

test("the layout never changes the data", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
      expect(JSON.stringify(JSON.parse(formatJson(value)))).toBe(JSON.stringify(value));
    }),
  );
});
