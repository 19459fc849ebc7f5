import { expect, test } from "vitest";
import { keyPresses } from "../injected/keys.mjs";
import { createKeyReader, withoutKeyboardSwitches } from "./key-reader.js";
import { scriptOf } from "./script.js";
import { Secrets } from "./secrets.js";
import { steadyPieces } from "./steady-text.js";

const context = (said) => ({ secrets: new Secrets(), said, directory: "/tmp/work" });

/** Each pair is a screen, and the keys that were pressed while it showed. */
function typed(turns, lastScreen, given = context()) {
  const presses = turns.flatMap(([screen, keys]) =>
    keyPresses(keys).map((bytes) => ({ bytes, screen, at: 0 })),
  );
  return scriptOf({ kind: "terminal", presses, lastScreen, exitCode: undefined }, given).steps;
}

test.each([
  ["Done at 12:04 PM", "Done at"],
  ["Done at 2031-04-05T12:00:00Z", "Done at"],
  ["Done in 1.5s", "Done in"],
  ["Session a1b2c3d", "Session"],
  ["Session call_Zx81kQ", "Session"],
  ["Saved to ~/cut/…/repo", "Saved to"],
  ["Agent v1.2.3", "Agent"],
  ["│ Ready │\n╰───────╯", "Ready"],
  ["Ready\n⠋ Thinking very hard", "Ready"],
  ["Ready\n/ Thinking very hard...", "Ready"],
  ["Loading the files\rReady", "Ready"],
  ["Total: 42", "Total: 42"],
])("of %j, only %j is expected", (after, piece) => {
  expect(steadyPieces({ before: "", after })).toEqual([piece]);
});

test("the model's answer is preferred, and its counts of tokens are never expected", () => {
  const before = "> hi";
  expect(steadyPieces({ before, after: "> hi\n● Hello.\nThis used 52 tokens", said: ["Hello."] })).toEqual([
    "● Hello.",
  ]);
  expect(steadyPieces({ before, after: "> hi\nCost $0.02", said: [] })).toEqual(["Cost"]);
});

test.each([
  ["It is under the **MIT** licence.", "It is under the MIT licence.", "It is under the MIT licence."],
  ["# Plan\n\n- Run `make` in that folder\n- Wait", "Plan\n• Run make in that folder\n• Wait", "• Wait"],
  ["_Yes_", "Agent: Yes", "Agent: Yes"],
])("the answer %j is recognised once it is rendered", (answer, shown, piece) => {
  const after = `A long line of some tool's output, shown first\n${shown}\ntotal`;
  expect(steadyPieces({ before: "", after, said: [answer] })).toEqual([piece]);
});

test("a word that an answer happens to hold is not taken for that answer", () => {
  const said = ["The project is under the MIT licence."];
  expect(steadyPieces({ before: "", after: "project\nType a question\n>", said })).toEqual([
    "Type a question",
    ">",
  ]);
});

test("a step does not wait for old text that scrolls back into view", () => {
  const turns = [
    ["A long line that was shown at the start", "<Tab>"],
    ["→ dark", "<Down>"],
  ];
  expect(typed(turns, "A long line that was shown at the start\n→ light").at(-1)).toEqual({
    keys: "<Down>",
    expect: { screen: "→ light" },
  });
});

test("a step waits for what is new, and not for the echo of its keys", () => {
  const turns = [
    ["Name?\n>", "Ann"],
    ["Name?\n> Ann", "<Enter>"],
    ["Name?\n> Ann\nHello Ann\n>", "<Up><Ctrl+U>"],
  ];
  expect(typed(turns, "Name?\n> Ann\nHello Ann\n>")).toEqual([
    { expect: { screen: ["Name?", ">"] } },
    { keys: ["Ann", "<Enter>"], expect: { screen: "Hello Ann" } },
    { keys: ["<Up>", "<Ctrl+U>"] },
  ]);
});

const TOKEN = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;

test.each([
  ["hidden", "Unlock:", "open sesame<Enter>", "sesame"],
  ["hidden, and cancelled", "Unlock: ******", "sesame<Ctrl+C>", "sesame"],
  ["a hidden number", "PIN:", "1212<Enter>", "1212"],
  ["hidden, and corrected", "Unlock:", "sesax<Backspace>me<Enter>", "sesa"],
  ["hidden, and without a letter", "Unlock:", "!@#$%^&<Enter>", "@#$"],
  ["hidden, and erased", "Unlock:", `sesame${"<Backspace>".repeat(6)}<Enter>`, "sesa"],
  ["hidden, and a word of the prompt", "Unlock as admin:", "admin<Enter>", '["admin"'],
  ["pasted", "Unlock:", "\x1b[200~sesame\x1b[201~<Enter>", "sesame"],
  ["shown after a label", "API key: sesame77", "sesame77<Enter>", "sesame"],
  [
    "of a known shape, and corrected",
    `> use ${TOKEN}`,
    `use ${TOKEN.slice(0, 20)}x<Backspace>${TOKEN.slice(20)}<Enter>`,
    "aB3d",
  ],
  ["erased", "> no", `${TOKEN}${"<Backspace>".repeat(TOKEN.length)}no<Enter>`, "aB3d"],
])("a secret that is %s is not kept", (_, screen, keys, secret) => {
  const steps = JSON.stringify(typed([[screen, keys]], `${screen}\nWelcome`));
  expect(steps).toContain("Welcome");
  expect(steps).not.toContain(secret);
});

test("a known key that is broken off is not kept", () => {
  const given = context();
  given.secrets.add(["quiteOpaqueCredential"]);
  const turns = [
    [">", "use quiteOpaque"],
    ["> use quiteOpaque", "<Ctrl+U>"],
  ];
  expect(typed(turns, "Cleared", given).at(-1).keys).toEqual(["use [masked]", "<Ctrl+U>"]);
});

test("a label in colour gives a secret away", () => {
  const exchanges = [{ stdin: "sesame77\n", stdout: "Welcome\n\x1b[1mAPI key:\x1b[0m sesame77\n" }];
  expect(scriptOf({ kind: "pipe", exchanges, stderr: "", exitCode: 0 }, context()).stdin).toBe("[masked]\n");
});

test.each([
  ["APP_KEY=opaqueWords\n", "APP_KEY=[masked]\n"],
  ["export MY_PAT='opaqueWords'", "export MY_PAT='[masked]'"],
  ['{"openai":{"key":"opaque12Value34"}}', '{"openai":{"key":"[masked]"}}'],
  [
    ["--key", "opaque12Value34"],
    ["--key", "[masked]"],
  ],
  [
    ["--token", "opaque/12+34", "http://host/?t=opaque%2F12%2B34"],
    ["--token", "[masked]", "http://host/?t=[masked]"],
  ],
  ...['{"key":"ctrl+shift+f12"}', "--key certificates2/a.pem", "SORT_KEY=name"].map((it) => [it, it]),
])("of a file or arguments %j, %j is kept", (given, kept) => {
  const secrets = new Secrets();
  secrets.findIn(given);
  expect(secrets.mask(given)).toEqual(kept);
});

test("no part of a secret is expected, though the program wraps or shortens it", () => {
  const given = context();
  given.secrets.add(["quiteOpaqueCredential"]);
  expect(typed([], "Signed in with quiteOpaq\nueCredential\n(…tial)", given)).toEqual([
    { expect: { screen: "Signed in with" } },
  ]);
});

test.each([
  [[["Menu", "jjk<Enter>"]], ["jjk", "<Enter>"]],
  [
    [
      ["Page one", "n"],
      ["Page two", "s"],
      ["Saved", "q"],
    ],
    "nsq",
  ],
])("keys that are commands are kept: %j", (turns, keys) => {
  expect(typed(turns, "Saved").at(-1).keys).toEqual(keys);
});

test("input that waited for an answer becomes steps", () => {
  const exchanges = [
    { stdin: "one\n", stdout: "first in /tmp/work/1\n" },
    { stdin: "password=sesame77\n", stdout: "took sesame77\n" },
  ];
  expect(scriptOf({ kind: "pipe", exchanges, stderr: "", exitCode: 0 }, context())).toEqual({
    steps: [
      { stdin: "one\n", expect: { stdout: "first in" } },
      { stdin: "password=[masked]\n", expect: { stdout: "took" } },
    ],
    expect: { exitCode: 0 },
  });
});

test("a terminal's own reports are not keys, and a paste is one", () => {
  const read = createKeyReader();
  const reports = "\x1b[12;1R\x1b[?62;4c\x1b[?1u\x1b]11;rgb:0/0/0\x07\x1bP>|xterm\x1b\\\x1b[I\x1b[6;17;8t";
  expect(read(`a${reports}\x1bOA\x1bb\x1b[3~\x1b[200~one`)).toEqual(["a", "\x1b[A", "\x1bb", "\x1b[3~"]);
  expect(read("\rtwo\x1b[201~\x1b")).toEqual(["\x1b[200~one\rtwo\x1b[201~", "\x1b"]);
  expect(withoutKeyboardSwitches("\x1b[>7u\x1b[>4;2m\x1b[1mbold\x1b[u\x1b[<u")).toBe("\x1b[1mbold\x1b[u");
});
