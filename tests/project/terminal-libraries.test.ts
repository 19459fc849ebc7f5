import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, scenario } from "../reachability/support.js";
import { BIN, ROOT, run, tempDir, writeFiles } from "../support/index.js";

test("no package of an install has an install script, so none needs a compiler", () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  const installed = Object.entries(packages).filter(
    ([path, { dev, link }]) => path.startsWith("node_modules/") && !dev && !link,
  );
  expect(installed.map(([path]) => path)).toContain("node_modules/@lydell/node-pty-darwin-arm64");
  // npm also sets this for a package that has a binding.gyp.
  expect(installed.filter(([, { hasInstallScript }]) => hasInstallScript).map(([path]) => path)).toEqual([]);
});

test("only a scenario with a terminal needs the libraries for one", async () => {
  const hook = `const Module = require("node:module");
    const { _resolveFilename: resolve } = Module;
    Module._resolveFilename = function (name, ...rest) {
      const file = resolve.call(this, name, ...rest);
      if (/@lydell|@xterm/.test(file)) { console.error("asked for " + name); throw new Error("It is not here."); }
      return file;
    };`;
  const preload = join(writeFiles(tempDir(), { "hook.cjs": hook }), "hook.cjs");
  const repo = project({
    "src/cli.js": 'console.log("hi");',
    ...scenario("hi", { expect: { stdout: "hi" } }),
  });
  const gate = (...args) => run(process.execPath, ["--require", preload, BIN, ...args], { cwd: repo.dir });
  repo.commit(scenario("screen", { terminal: true, expect: { screen: "hi" } }));
  for (const args of [["orphans"], ["check", "--only", "kernel,patch,orphans"]])
    expect(await gate(...args)).toMatchObject({ status: 0, stderr: "" });
  // Without them the gate cannot judge, and does not blame the patch.
  const { status, stdout } = await gate("check", "--only", "reachability");
  expect(status).toBe(2);
  expect(stdout).toContain("A scenario needs a terminal, but its libraries do not load.");
});
