import { expect, test } from "vitest";
import { namesModule } from "./mentions.js";

const names = (fields) => namesModule({ command: "cli", ...fields }, "src/plugins/poke.ts");

test.each([
  { args: ["./poke.js"] },
  { args: ["poke.ts"] },
  { args: ["--load=../dist/plugins/poke"] },
  { args: ["--all", "./src/plugins/"] },
  { args: ["src/plugins/*.ts"] },
  { env: { PLUGINS: "a.js:plugins/poke.js" } },
  { stdin: "hello\npoke.js\n" },
  { files: { "settings.json": JSON.stringify({ load: ["./poke.js?again"] }) } },
  { args: ["plugins/%70oke.js"] },
  { args: ["cat plugins/po''ke.js"] },
  { args: ["plugins/po*"] },
  { files: { "settings.json": '["\\u0070oke.js"]' } },
  { steps: [{ stdin: "./po" }, { stdin: "ke.js" }] },
  { steps: [{ keys: "./po<F5>ke.js<Enter>" }] },
  { steps: [{ keys: "./pe<Ctrl+B>ok<Ctrl+F>.js" }] },
  { steps: [{ keys: "plugins/po<Tab>" }] },
  { model: [{ events: [{ delta: "./po", id: "a" }, '{"delta":"ke.js","id":"a"}'] }] },
  { model: [{ body: 'data: {"delta":"./po"}\n\ndata: {"delta":"ke.js"}\n\n' }] },
])("%j names the module", (fields) => expect(names(fields)).toBe(true));

test.each([
  { args: ["poke"] },
  { args: ["plugins", "list"] },
  { args: ["./spoke.js", "poke.json", "src/plugins/other.js", "src/", "."] },
  { expect: { stdout: "loaded src/plugins/poke.ts" } },
  { steps: [{ keys: "list<Enter>", expect: { screen: "loaded src/plugins/poke.ts" } }] },
  { model: [{ say: "Done", expect: "src/plugins/poke.ts" }] },
  { args: ["docs/po*"] },
])("%j does not", (fields) => expect(names(fields)).toBe(false));
