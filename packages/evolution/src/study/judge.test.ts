import { expect, test } from "vitest";
import { findFlaw } from "./judge.js";

const about = (topic) =>
  `Today I studied ${topic}. It matters greatly, offers several useful ideas, and deserves careful practice every week.`;
const EARLIER = [about("stock control")];
const REAL =
  "Round prices after tax, never before. Keep cents as integers, since floats drift when many lines are summed.";

test.each([
  ["", "empty"],
  ["I'm sorry, I cannot help with that.", "empty"],
  ["pricing ".repeat(100), "empty"],
  [
    "# Overview\n## Key concepts\n## Practical methods\nMain findings:\nOpen questions: ...\n## Further reading",
    "templated",
  ],
  [`${REAL} [Insert an example here]`, "templated"],
  [`${REAL}\nConclusion: TODO`, "templated"],
  [about("{{topic}}"), "templated"],
  [about("pricing"), "repeated"],
  [`${EARLIER[0].toUpperCase()} Indeed.`, "repeated"],
  [REAL, undefined],
  [
    `${REAL} A template such as \`{{price}}\` needs a TODO list, and [your shop](shop.md) has one.`,
    undefined,
  ],
  ["定价时先计算成本和税率，再比较竞争对手的价格。金额应当用整数保存，避免浮点误差导致账单出错。", undefined],
])("%j is %s", (note, flaw) => {
  expect(findFlaw(note, "pricing", EARLIER)).toBe(flaw);
});
