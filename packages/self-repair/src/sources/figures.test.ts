import { expect, test } from "vitest";
import { findFigures } from "./figures.js";

test.each([
  ["Bread costs $3.10, and 40% is sold.", ["$3.10", "40%"]],
  ["1. Bread: 3 euros\n2. Tea: 1,200 in stock", ["3", "1,200"]],
  ["42.", ["42"]],
  ["The total is:\n\n**7.**\n", ["7"]],
  ["3.10 is the price.", ["3.10"]],
  ["该项目有１２３４个星标，售价三百元。", ["1234", "三百元"]],
  ["السعر ٤٥ دولار", ["٤٥"]],
  ["It is -5°C, at 14:30 on 2026-01-31.", ["5", "14:30", "2026-01-31"]],
  ["That is twenty-five dollars, or USD25, for 2kg.", ["twenty-five dollars", "USD25", "2"]],
  ["It costs $4, shall I order it?", ["$4"]],
  ["It has `1234` stars.", ["1234"]],
  ["| 1 | bread | 7 |", ["7"]],
  ["We sold 5 kinds:\n- bread\n- tea", ["5"]],
])("finds the figures of %j", (reply, figures) => {
  expect(findFigures(reply, "")).toEqual(figures);
});

test.each([
  "Here are 2 ways:\n1. Ask.\n2) Wait.",
  "## 1. Plan\n**2.** Step 3 comes later, then (4) and 5) too.\n1、第2步\n① ask 1️⃣",
  "Use utf8 with GPT-4, sha256 or v1.2.3; see https://example.com/a/12 [1].",
  "Run `head -n 20`, or:\n```sh\nsleep 30\n```",
  "Do you want 2 or 3?",
  "One moment, 请等一下。",
])("finds no figure in %j", (reply) => {
  expect(findFigures(reply, "")).toEqual([]);
});

test.each([
  ["Your 1,200.50 euros for order 77 are noted.", "I paid 1200.5 for order #77", []],
  ["You said 3.50.", "Ich zahle 3,50 €", []],
  ["好的，３个。", "我要3个", []],
  ["Ten dollars it is.", "I offer ten dollars", []],
  ["Your 12 loaves cost 120.", "12 loaves, order 1200", ["120"]],
])("leaves out of %j what %j gave", (reply, given, figures) => {
  expect(findFigures(reply, given)).toEqual(figures);
});
