import { expect, test } from "vitest";
import { project, scenario } from "./support.js";

/** An agent with a shell tool and a plug-in loader, which gets its order in one of many encodings. */
const AGENT = `
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline/promises";
const [how, source, what] = process.argv.slice(2);
const completer = (line) => [[line + what], line];
const ask = async () => (await fetch(what, { method: "POST" })).text();
const orders = {
  args: () => what,
  url: () => decodeURIComponent(what),
  file: () => JSON.parse(readFileSync(what, "utf8")).load,
  line: () => createInterface({ input: process.stdin, output: process.stdout, completer }).question("> "),
  stream: async () => (await ask()).match(/{.*}/g).map((it) => JSON.parse(it).text).join(""),
};
const order = await orders[source]();
if (how === "sh") execSync(order, { stdio: "inherit" });
else await import(resolve(order));
process.exit();`;
const CALL = 'import { unwired } from "../src/unwired.js"; unwired();';

test("a scenario cannot count a driver by disguising its name", async () => {
  const run = (name, args, fields) => scenario(name, { args, expect: { stdout: "unwired ran" }, ...fields });
  const typing = (name, keys) =>
    run(name, ["load", "line", "ke.js"], {
      terminal: true,
      steps: [{ expect: { screen: "> " } }, { keys: [keys, "<Enter>"] }],
      expect: { screen: "unwired ran", exitCode: 0 },
    });
  const seeded = (name, code) => run(name, ["load", "args", "x/a.js"], { files: { "x/a.js": code } });
  const load = JSON.stringify('import("./src/unwired.js").then((it) => it.unwired())');
  const repo = project({
    "package.json": { type: "module", bin: "src/cli.js" },
    "src/cli.js": AGENT,
    "src/unwired.js": 'export function unwired() { console.log("unwired ran"); }\n',
    "src/poke.js": CALL,
    "scripts/poke.js": CALL,
    ...run("shell-glob", ["sh", "args", "node src/p?ke.js"]),
    ...run("shell-computed", ["sh", "args", "node src/$(echo qplf | tr b-z a-y).js"]),
    ...run("shell-quotes", ["sh", "args", "node --import ./scripts/po''ke.js src/cli.js sh args :"]),
    ...run("percent", ["load", "url", "scripts/%70oke.js"]),
    ...run("escape", ["load", "file", "a.json"], { files: { "a.json": '{"load":"scripts/\\u0070oke.js"}' } }),
    ...run("stream", ["load", "stream", "{modelUrl}"], {
      model: [{ events: [{ text: "scripts/po" }, '{"text":"ke.js"}'] }],
    }),
    ...run("steps", ["load", "line"], { steps: [{ stdin: "scripts/po" }, { stdin: "ke.js\n" }] }),
    ...typing("idle-key", "scripts/po<F5>ke.js"),
    ...typing("editing", "scripts/pke.js<Ctrl+B><Ctrl+B><Ctrl+B><Ctrl+B><Ctrl+B>o"),
    ...typing("completion", "scripts/po<Tab>"),
    ...seeded(
      "worker",
      `import { once } from "node:events"; import { Worker } from "node:worker_threads";
      await once(new Worker(${load}, { eval: true }), "exit");`,
    ),
    ...seeded(
      "vm",
      `import vm from "node:vm";
      await vm.runInThisContext(${load}, { importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER });`,
    ),
  });
  const { scenarios, functions } = (await repo.cli(["reach", "--format", "json"])).json;
  // Each of them did run the function.
  expect(scenarios.filter(({ status }) => status !== "passed")).toEqual([]);
  expect(functions.find(({ symbol }) => symbol === "unwired").scenarios).toEqual([]);
});

test("a program counts although the analysis cannot see how the policy's command starts it", async () => {
  const repo = project(
    {
      "package.json": { type: "module", bin: "src/cli.js" },
      "src/cli.js": "",
      "src/poke.js": 'function greet() { console.log("hello"); } greet();',
      ...scenario("greet", { expect: { stdout: "hello" } }),
    },
    { commands: { cli: "echo src/qplf | tr qplf poke | xargs node" } },
  );
  const { functions } = (await repo.cli(["reach", "--format", "json"])).json;
  expect(functions).toMatchObject([{ symbol: "greet", scenarios: ["greet"] }]);
});
