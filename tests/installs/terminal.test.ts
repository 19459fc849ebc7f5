// Each package manager lays out the libraries for terminals differently, and the sandbox must have them all the same.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { hasBubblewrap, project, scenario } from "../reachability/support.js";
import { must, ROOT, run, tempDir, writeFiles } from "../support/index.js";
import { env as npmSettings, INSTALL } from "../support/installed.js";

let tarball;

beforeAll(() => {
  const directory = tempDir();
  const packed = must("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", directory], {
    cwd: ROOT,
  });
  tarball = join(directory, JSON.parse(packed)[0].filename);
});

test.each([
  ["npm@10", "npm install --ignore-scripts", "npm exec --no --", "node_modules/@xterm"],
  ["pnpm@10", "pnpm install --ignore-scripts", "pnpm exec", "node_modules/.pnpm"],
  ["@yarnpkg/cli-dist@4", "touch yarn.lock && YARN_ENABLE_SCRIPTS=0 yarn install", "yarn", ".pnp.cjs"],
])(
  "installed by %s without any script, the gate runs a terminal",
  INSTALL,
  async (tool, install, exec, layout) => {
    const prefix = tempDir();
    must("npm", ["install", "--prefix", prefix, "--no-audit", "--no-fund", tool]);
    const registry = must("npm", ["config", "get", "registry"]);
    const env = {
      ...npmSettings,
      PATH: [join(prefix, "node_modules/.bin"), process.env.PATH].join(delimiter),
      npm_config_registry: registry,
      YARN_NPM_REGISTRY_SERVER: registry,
      YARN_ENABLE_TELEMETRY: "0",
    };
    const cwd = writeFiles(tempDir(), {
      "package.json": { dependencies: { "fitness-gate": `file:${tarball}` } },
    });
    const installed = await run("sh", ["-ec", install], { cwd, env });
    expect(installed.status, installed.stdout + installed.stderr).toBe(0);
    expect(existsSync(join(cwd, layout))).toBe(true);

    const repo = project({
      "src/cli.js":
        'process.stdin.setRawMode(true).on("data", (key) => console.log("got", key[0])); console.log("on");',
      ...scenario("keys", { terminal: true, steps: [{ keys: "<Ctrl+C>", expect: { screen: "got 3" } }] }),
    });
    const reach = await run("sh", ["-ec", `${exec} fitness-gate reach --format json --cwd "$0"`, repo.dir], {
      cwd,
      env,
    });
    expect(reach.json, reach.stderr).toMatchObject({
      scenarios: [{ name: "keys", status: "passed" }],
      confinement: { kind: hasBubblewrap ? "bubblewrap" : "environment" },
    });
  },
);
