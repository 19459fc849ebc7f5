import { expect, test } from "vitest";
import { judgeEdit } from "../../../../tests/support/in-memory.js";

const manifest = (scripts = {}) => ({ private: true, scripts: { start: "tsx src/main.ts", ...scripts } });
const GREET = "export function greet() {}";
const BASE = {
  "package.json": manifest(),
  "src/main.ts": `import { greet } from "./greet"; greet();`,
  "src/greet.ts": GREET,
};
const HOOK = { "package.json": manifest({ prestart: "node scripts/ready.mjs" }) };
const CHECK = "function check() {} check();";
const FRESH = "export function fresh() {}";
const calling = (name, from) => ({ "scripts/ready.mjs": `import { ${name} } from "${from}"; ${name}();` });
const REVIEW = ["entry-added scripts/ready.mjs"];

test.each([
  ["keeps to itself", {}, { ...HOOK, "scripts/ready.mjs": CHECK }, []],
  [
    "is run through another script",
    {},
    {
      "package.json": manifest({ prestart: "npm run ready", ready: "node scripts/ready.mjs" }),
      "scripts/ready.mjs": CHECK,
    },
    [],
  ],
  ["calls a helper of its own", {}, { ...HOOK, ...calling("fresh", "./a.mjs"), "scripts/a.mjs": FRESH }, []],
  ["calls code that is live anyway", {}, { ...HOOK, ...calling("greet", "../src/greet") }, []],
  ["calls a new file", {}, { ...HOOK, ...calling("fresh", "../src/fresh"), "src/fresh.ts": FRESH }, REVIEW],
  [
    "calls a new function of a live file",
    {},
    { ...HOOK, ...calling("fresh", "../src/greet"), "src/greet.ts": GREET + FRESH },
    REVIEW,
  ],
  [
    "calls a new file through its helper",
    {},
    {
      ...HOOK,
      ...calling("fresh", "./a.mjs"),
      "scripts/a.mjs": `export * from "../src/fresh";`,
      "src/fresh.ts": FRESH,
    },
    REVIEW,
  ],
  [
    "came with an earlier patch, and now calls a new file",
    { ...HOOK, "scripts/ready.mjs": CHECK },
    { ...calling("fresh", "../src/fresh"), "src/fresh.ts": FRESH },
    REVIEW,
  ],
  [
    "becomes the last caller of live code",
    {},
    { ...HOOK, ...calling("greet", "../src/greet"), "src/main.ts": "console.log(1);" },
    REVIEW,
  ],
  [
    "kept production code live before, and calls more",
    { ...HOOK, ...calling("fresh", "../src/fresh"), "src/fresh.ts": FRESH },
    { "src/fresh.ts": "export function fresh() { more(); } function more() {}" },
    [],
  ],
  [
    "calls a new function of a script that production loads",
    { "src/main.ts": `import { greet } from "../scripts/a.mjs"; greet();`, "scripts/a.mjs": GREET },
    { ...HOOK, ...calling("fresh", "./a.mjs"), "scripts/a.mjs": GREET + FRESH },
    REVIEW,
  ],
  [
    "calls only what a later script kept live before",
    {
      "package.json": manifest({ prestart: "node scripts/old.mjs" }),
      "scripts/old.mjs": `import { fresh } from "../src/fresh"; fresh();`,
      "src/fresh.ts": FRESH,
    },
    {
      "package.json": manifest({ prestart: "node scripts/ready.mjs && node scripts/old.mjs" }),
      ...calling("fresh", "../src/fresh"),
    },
    [],
  ],
  ["has a dead function", {}, { ...HOOK, "scripts/ready.mjs": CHECK + FRESH }, ["orphan scripts/ready.mjs"]],
  [
    "lies among production code",
    {},
    { "package.json": manifest({ prestart: "tsx src/ready.ts" }), "src/ready.ts": CHECK },
    ["entry-added src/ready.ts"],
  ],
])("a script that runs before the start and %s", async (_name, base, edits, expected) => {
  const { findings } = await judgeEdit({ ...BASE, ...base }, edits);
  const blocking = findings.filter(({ severity }) => severity !== "note");
  expect(blocking.map(({ rule, file }) => `${rule} ${file}`)).toEqual(expected);
});

const severitiesOf = async (base, edits) =>
  (await judgeEdit({ ...BASE, ...base }, edits)).findings.map((it) => `${it.severity} ${it.rule} ${it.file}`);

test.each([
  ["keeps to that folder", {}, { "tools/trace.mjs": 'import "./a.mjs";', "tools/a.mjs": CHECK }, []],
  [
    "calls a new file of the source",
    {},
    { "tools/trace.mjs": `import { fresh } from "../src/fresh"; fresh();`, "src/fresh.ts": FRESH },
    ["review entry-added tools/trace.mjs"],
  ],
  [
    "lies beside the agent's own tools",
    { "src/main.ts": `${BASE["src/main.ts"]} import "../tools/read.mjs";`, "tools/read.mjs": CHECK },
    { "tools/trace.mjs": CHECK },
    ["review entry-added tools/trace.mjs"],
  ],
  [
    "takes over a tool that production gives up",
    { "src/main.ts": `${BASE["src/main.ts"]} import "../tools/read.mjs";`, "tools/read.mjs": CHECK },
    { "src/main.ts": BASE["src/main.ts"], "tools/trace.mjs": 'import "./read.mjs";' },
    ["review entry-added tools/trace.mjs"],
  ],
])("a new script in tools/ that %s", async (_name, base, edits, expected) => {
  const script = { "package.json": manifest({ trace: "node tools/trace.mjs" }) };
  expect(await severitiesOf(base, { ...script, ...edits })).toEqual(expected);
});

test.each([{ bin: "tools/main.js" }, { scripts: { start: "node tools/main.js" } }])(
  "tools/ is production where %j starts the program there",
  async (fields) => {
    const { findings } = await judgeEdit(
      { "package.json": fields, "tools/main.js": CHECK },
      { "tools/try.js": `#!/usr/bin/env node\n${CHECK}` },
    );
    expect(findings.map(({ rule, file }) => `${rule} ${file}`)).toEqual(["entry-added tools/try.js"]);
  },
);

test.each([
  ["app.config.ts", "plugins/theme", "note exempt-file plugins/theme.js"],
  ["app.json", "plugins/theme", "review orphan plugins/theme.js"],
  ["app.config.ts", "src/theme", "review orphan src/theme.js"],
])("%s names a new %s without its extension", async (config, path, expected) => {
  const settings = `{ "plugins": ["./${path}"] }`;
  const edits = {
    [config]: config.endsWith(".json") ? settings : `export default ${settings};`,
    [`${path}.js`]: "module.exports = function withTheme() {};",
  };
  const base = { [config]: config.endsWith(".json") ? "{}" : "export default {};" };
  expect(await severitiesOf(base, edits)).toEqual([expected]);
});

test.each([
  ["does nothing when it is run", "", []],
  ["starts the program", "console.log(1);", ["review public-api-only src/main.ts"]],
  ["does nothing, beside a command", "", ["review public-api-only src/main.ts"], "src/cli.ts"],
])("a new export of a published start script that %s", async (_name, code, expected, bin?) => {
  const base = {
    ...(bin && { [bin]: 'import { greet } from "./main"; greet();' }),
    "package.json": { ...manifest(), private: false, main: "src/main.ts", bin },
    "src/main.ts": `export { greet } from "./greet"; ${code}`,
  };
  expect(await severitiesOf(base, { "src/main.ts": base["src/main.ts"] + FRESH })).toEqual(expected);
});
