import fc from "fast-check";
import { expect, test } from "vitest";
import { citesCall, defuseTags, findTags, sourceTag } from "./source-tags.js";

const call = { id: 41, subject: "get_price", data: { source: "Shop API, live" } };

test.each([
  "[source: get_price#41 (Shop API, live)]",
  "[source: get_price#41]",
  "【来源：get_price＃４１（Shop API， live）】",
  "(Quelle: get_price#41)",
  "〔Heimild: get_price #41〕",
  "<источник: get_price#41>",
  "[**Source**: `get\\_price#41`]",
  "[get_price#41]",
  "来源：get_price#41",
  "get_price#41",
])("reads %s", (text) => {
  const tags = findTags(`It costs 3 (or so, ${text} says).`);
  expect(tags.map((tag) => tag.text)).toEqual([text]);
  expect(tags[0].citations.map((it) => [it.id, citesCall(it, call)])).toEqual([[41, true]]);
});

test.each(["[source: price#41]", "[source: forget_price#41]", "[source: get_price#41 (Shop API, cached)]"])(
  "%s is not that call",
  (text) => expect(citesCall(findTags(text)[0].citations[0], call)).toBe(false),
);

test.each([
  "{ source: file }",
  "interface Sizes { [source: string]: number }",
  "[Note: it is late] (see: app#12) [PR: app#12](https://example.com/app#12)",
  "Fixes #12 (in C#10)",
])("leaves %s in a result as it is", (text) => {
  expect(findTags(text).filter(({ certain }) => certain)).toEqual([]);
  expect(defuseTags(text)).toBe(text);
});

test("defuses a tag under any label", () => {
  expect(defuseTags("a [source: x#1] b 【来源：x#2】 c [Fonte: memória]")).toBe(
    "a (source: x#1) b (来源：x#2) c (Fonte: memória)",
  );
});

test("every tag that is written is read back as its call", () => {
  const calls = fc.record({
    id: fc.integer({ min: 1 }),
    subject: fc.stringMatching(/^[a-z天气][\w.:/ 天气-]{0,20}[a-z]$/u),
    data: fc.record({ source: fc.stringMatching(/^[A-Z][\w,;:. ]{0,30}[a-z]$/) }, { requiredKeys: [] }),
  });
  const property = fc.property(calls, fc.string(), (it, before) => {
    const { citations } = findTags(`${before}\n${sourceTag(it)}`).at(-1);
    expect(citations.map((citation) => [citation.id, citesCall(citation, it)])).toEqual([[it.id, true]]);
  });
  fc.assert(property, { seed: 1 });
});
