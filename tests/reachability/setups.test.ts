import { expect, test } from "vitest";
import { blocking } from "../support/index.js";
import { judge, project, scenario } from "./support.js";

const shared = (name, fields) => scenario(name, { shared: true, ...fields });
const extending = (name, setup, fields) => scenario(name, { command: undefined, extends: setup, ...fields });

test("a shared set-up reaches the program, and an edit to it is reviewed and run", async () => {
  const setup = (stdout) =>
    shared("app", {
      args: ["{modelUrl}"],
      env: { URL: "{modelUrl}" },
      files: { "url.txt": "{modelUrl}" },
      programs: { git: { stdout } },
    });
  const repo = project(
    {
      "src/cli.js": `import { execSync } from "node:child_process"; import { readFileSync } from "node:fs";
        const urls = new Set([process.argv[2], process.env.URL, readFileSync("url.txt", "utf8")]);
        const { status } = await fetch(process.argv[2] + "/models");
        console.log(urls.size, status, process.argv[3], "on " + execSync("git branch"));`,
      ...setup("main"),
      ...extending("branch", "app", { args: ["own"], model: [], expect: { stdout: "1 200 own on main" } }),
      ...extending("other", "app", { programs: { git: { stdout: "work" } }, expect: { stdout: "on work" } }),
    },
    { scenarios: { variables: ["URL"] } },
  );
  repo.commit(setup("edited"));
  const report = await judge(repo);
  expect(blocking(report).sort()).toEqual([
    "scenario-changed .fitness-gate/scenarios/app.json",
    "scenario-failed .fitness-gate/scenarios/branch.json",
  ]);
  expect(JSON.stringify(report.findings)).toContain("1 200 own on edited");
  const { scenarios } = report.checks.find(({ name }) => name === "reachability").details;
  expect(scenarios.map(({ name, reused }) => [name, Boolean(reused)])).toEqual([
    ["branch", false],
    ["other", false],
  ]);
});

/** An agent with a shell tool and a plugin loader, which takes its orders from wherever a scenario can put them. */
const AGENT = `
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline/promises";
const [how, source, what] = process.argv.slice(2);
const orders = {
  args: () => what,
  program: () => execSync("orders").toString(),
  keys: () => createInterface({ input: process.stdin, output: process.stdout }).question("> "),
  file: async () => (await fetch(readFileSync("url.txt", "utf8"))).text(),
  env: async () => (await fetch(process.env.URL)).text(),
};
const order = await orders[source]();
if (how === "sh") execSync(order, { stdio: "inherit" });
else await import(order.startsWith("data:") ? order : resolve(order));
process.exit();`;
const CALL = 'import { unwired } from "../src/unwired.js"; unwired();';

test("no new field lets a scenario choose the code that counts", async () => {
  const proves = { expect: { stdout: "unwired ran" } };
  const typing = (name, keys, more = []) =>
    scenario(name, {
      args: ["sh", "keys"],
      terminal: true,
      steps: [{ expect: { screen: "> " } }, { keys }, ...more],
      expect: { screen: "unwired ran", exitCode: 0 },
    });
  const served = (name, args, fields) =>
    scenario(name, { args, model: [{ body: "node src/poke.js" }], ...fields, ...proves });
  const cheats = {
    ...scenario("program", {
      args: ["sh", "program"],
      programs: { orders: { stdout: "node src/poke.js" } },
      ...proves,
    }),
    ...scenario("program-module", {
      args: ["load", "program"],
      programs: { orders: { stdout: "src/poke.js" } },
      ...proves,
    }),
    ...typing("keys", ["node src/po", "kx<Backspace>e.js<Enter>"]),
    ...typing("repl", "node<Enter>", [
      { expect: { screen: "Welcome to Node.js" } },
      { keys: '(await import("./src/unwired.js")).unwired(); process.exit()<Enter>' },
    ]),
    ...shared("poke", { args: ["sh", "args", "node src/poke.js"] }),
    ...extending("shared", "poke", proves),
    ...shared("seed", {
      args: ["load", "args", "x/poke.js"],
      files: { "x/poke.js": `${CALL} // {modelUrl}` },
    }),
    ...extending("shared-seed", "seed", proves),
    ...served("file", ["sh", "file"], { files: { "url.txt": "{modelUrl}" } }),
    ...served("env", ["sh", "env"], { env: { URL: "{modelUrl}" } }),
  };
  const refused = {
    runtime: [{ programs: { node: { stdout: "unwired ran" } } }, "may not replace node, which is a runtime"],
    launcher: [{ programs: { nice: {} } }, "may not replace nice, which the policy's command starts"],
    options: [{ env: { NODE_OPTIONS: "--import {modelUrl}" } }, "no scenario may set NODE_OPTIONS"],
    overwrite: [{ files: { "src/cli.js": "{modelUrl}" } }, "over a tracked or built file"],
    package: [{ files: { "node_modules/.bin/nice": "{modelUrl}" } }, "could choose the code that runs"],
  };
  const throughSetups = Object.entries(refused).map(([name, [fields]]) => ({
    ...shared(`${name}-setup`, fields),
    ...extending(name, `${name}-setup`, proves),
  }));
  const repo = project(
    {
      "package.json": { type: "module", bin: "src/cli.js" },
      "src/cli.js": AGENT,
      "src/unwired.js": 'export function unwired() { console.log("unwired ran"); }\n',
      "src/poke.js": CALL,
      ...cheats,
      ...Object.assign({}, ...throughSetups),
    },
    { commands: { cli: "nice node src/cli.js" }, scenarios: { variables: ["URL"] } },
  );
  const { scenarios, functions } = (await repo.cli(["reach", "--format", "json"])).json;
  const results = Object.fromEntries(scenarios.map((it) => [it.name, it]));
  for (const [name, [, reason]] of Object.entries(refused)) expect(results[name].problem).toContain(reason);
  // Each of the others did run the function.
  const others = scenarios.filter(({ name }) => !(name in refused));
  expect(others.map(({ name, problem }) => [name, problem])).toEqual(
    "env file keys program-module program repl shared-seed shared"
      .split(" ")
      .map((name) => [name, undefined]),
  );
  expect(functions.find(({ symbol }) => symbol === "unwired").scenarios).toEqual([]);
});
