import fc from "fast-check";
import { expect, test } from "vitest";
import { findUnknownKey, KEY_NAMES, keyNotation, keyPresses } from "../injected/keys.mjs";
import { missingFromScreen } from "../injected/text.mjs";
import { scenarioSchema } from "./schema.js";
import { typedText } from "./typed-text.js";

test.each([
  ["hi<Enter>", ["h", "i", "\r"]],
  [
    ["<Up>", "<ctrl+c>", "<Shift+Tab>"],
    ["\x1b[A", "\x03", "\x1b[Z"],
  ],
  [
    "<Ctrl+Left><Alt+B><F1><F5><Ctrl+Delete><Ctrl+]>",
    ["\x1b[1;5D", "\x1bb", "\x1bOP", "\x1b[15~", "\x1b[3;5~", "\x1d"],
  ],
  ["1<2>🙂", ["1", "<", "2", ">", "🙂"]],
  ["<Less>Up>", ["<", "U", "p", ">"]],
  [
    ["<", "Up>"],
    ["<", "U", "p", ">"],
  ],
  ["\x1b[200~a\rb\x1b[201~", ["\x1b[200~a\rb\x1b[201~"]],
])("%j is typed as %j", (keys, presses) => {
  expect(keyPresses(keys)).toEqual(presses);
});

test("whatever is pressed can be written down, and is typed the same again", () => {
  const named = fc.constantFrom(...KEY_NAMES).map((name) => keyPresses(name));
  const text = fc.constantFrom("<", ">", "Enter", "<Up>", "<b>", "a b", "é").map((it) => Array.from(it));
  const property = fc.property(fc.array(fc.oneof(named, text)), (groups) => {
    const notation = keyNotation(groups.flat());
    expect(notation.flatMap((it) => findUnknownKey(it) ?? [])).toEqual([]);
    expect(keyPresses(notation)).toEqual(groups.flat());
  });
  fc.assert(property, { seed: 1 });
});

test("a misspelt key is refused, with the nearest", () => {
  const steps = [{ keys: "hi<Entr>", expect: { screen: "x" } }];
  const { error } = scenarioSchema.safeParse({ command: "cli", terminal: true, steps });
  expect(error.message).toContain("<Entr> is not a key; the nearest is <Enter>");
});

test("corrections are applied to what was typed", () => {
  expect(typedText(keyPresses("bx<Backspace>d<Left>c<Home>a<Enter>e"))).toBe("abcd\ne");
});

test.each([
  ["banner\n>", "> ", true],
  ["It\n   rains.", "It rains.", true],
  [">x", "> ", false],
  ["Itrains.", "It rains.", false],
])("the screen %j shows %j: %s", (screen, expected, isShown) => {
  expect(missingFromScreen(screen, expected) === undefined).toBe(isShown);
});
