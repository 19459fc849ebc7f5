import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { insertStatements } from "./insert.js";
import { listFunctions } from "./list.js";

const insert = (text, path = "a.js") =>
  insertStatements(path, text, { inModule: "hit()", inFunction: (start) => `hit(${start})` });

test.each([
  ['"use strict"\nfunction f() { return this }\nresult = f()', 1],
  ['function f() { "other"; "use strict"\n return this }\nresult = f()', 1],
  ["const add = a => b => ({ sum: a + b })\nresult = add(1)(2).sum", 2],
  ["const f = () => () => {}\n[result] = [typeof f()]", 1],
  ["const f = () => // why\n  7\nresult = f()", 1],
  ["const f = true ? (a) => a : () => 0, g = () => (1, 2); result = f(g())", 2],
  [
    "class A {} class B extends A { x = 1; constructor() { super() } get y() { return this.x } } result = new B().y",
    2,
  ],
  ["function* idle() { yield 0 } function* some() { yield 1 } idle(); result = [...some()][0]", 1],
  ["function f(g = () => 3) { return g() } result = f() + f.length + f.name", 2],
  ["result = (0, eval)(`(${() => 5})()`)", 1],
  ["/** Documented. */\nconst f = () => 1\nresult = f()", 1],
  ["#!/usr/bin/env bun\nresult = 1", 0],
  ["// Nothing but a comment", 0],
])("%j behaves as before, and tells of %i calls", (text, calls) => {
  const hits = new Set();
  const [before, after] = [{ result: null }, { result: null, hit: (start) => hits.add(start) }];
  runInNewContext(text, before);
  runInNewContext(insert(text), after);
  expect(after.result).toEqual(before.result);
  expect(hits.delete(undefined)).toBe(true);
  expect(listFunctions("a.js", text).filter(({ start }) => hits.has(start))).toHaveLength(calls);
});

test.each([
  ['/// <reference lib="dom" />\nrun();', '/// <reference lib="dom" />\n;hit();run();'],
  ['"use client"\nimport a from "a"\na()', '"use client"\nimport a from "a";hit();\na()'],
  ["/** @jsxImportSource x */\nlet a\n", "/** @jsxImportSource x */\n;hit();let a\n"],
  [
    "/** Doc */\nfunction f(): void;\nfunction f() {}",
    "/** Doc */\n;hit();function f(): void;\nfunction f() {;hit(31);}",
  ],
  ["declare function f(): void;", ";hit();declare function f(): void;"],
])("pragmas stay first, and no line moves, in %j", (text, expected) => {
  expect(insert(text, "a.tsx")).toBe(expected);
});

test.each([
  ["#!/bin/x\n/** Doc */\nrun()", "#!/bin/x\n;hit();\n/** Doc */\nrun()"],
  ["/** File */\n// @ts-check\n/** Doc */\nrun()", "/** File */\n// @ts-check\n;hit();\n/** Doc */\nrun()"],
])("in JavaScript, a doc comment stays with the first statement of %j", (text, expected) => {
  expect(insert(text)).toBe(expected);
});
