import { describe, expect, test } from "vitest";
import { toPackageJson } from "#core";
import { kernelMatcher } from "#signed-kernel-guard";
import { projectFacts } from "../../../../tests/support/setup.js";
import { ALWAYS_PROPOSED } from "./kernel-patterns.js";
import { isPrompt } from "./prompts.js";
import { proposePolicy } from "./propose-policy.js";

const propose = (facts) => proposePolicy(projectFacts(facts));

describe("commands", () => {
  test.each([
    [{ name: "app", bin: "./cli.js", scripts: { start: "serve" } }, { cli: "node cli.js" }],
    [{ bin: { app: "my cli.js", alias: "my cli.js" } }, { cli: "node 'my cli.js'" }],
    [{ bin: { one: "1.js", two: "2.js" } }, { one: "node 1.js", two: "node 2.js" }],
    [{ main: "index.js", scripts: { start: "serve" } }, { cli: "npm start --silent --" }],
    [{ name: "lib", exports: "./index.js" }, { library: { library: "lib" } }],
    [{ name: "lib", main: "index.js" }, { library: { library: "./index.js" } }],
    [{ name: "lib" }, undefined],
  ])("%j", (packageJson, commands) => {
    const { policy, notices } = propose({ packageJson });
    expect([policy.commands, notices.length]).toEqual([commands, commands ? 0 : 1]);
  });

  test.each([
    [{}, [], undefined],
    [{ dependencies: { zod: "4" } }, [], "npm install"],
    [{}, ["package-lock.json", "yarn.lock"], "yarn install --frozen-lockfile"],
    [{ packageManager: "npm@10.0.0" }, ["package-lock.json", "yarn.lock"], "npm ci"],
    [{}, ["web/yarn.lock"], undefined],
  ])("%j with %j is installed by %s", (packageJson, files, install) => {
    expect(propose({ packageJson, files }).policy.install).toBe(install);
  });

  test("of a package in a folder start there", () => {
    const packageJson = { bin: "src/main.js", scripts: { test: "sh test.sh" } };
    const { policy } = propose({ folder: "a b", packageJson, files: ["a b/bun.lock", "a b/test.sh"] });
    expect(policy).toMatchObject({
      install: "cd 'a b' && bun install --frozen-lockfile",
      commands: { cli: "node 'a b/src/main.js'" },
      test: "cd 'a b' && bun run test",
      kernel: expect.arrayContaining(["a b/package.json#/scripts", "a b/test.sh"]),
    });
  });

  test("start a workspace's program, and build what it needs first", () => {
    const scripts = { build: "tsc" };
    const workspaces = Object.entries({
      cli: { bin: "dist/cli.js", scripts, dependencies: { lib: "*" } },
      lib: { name: "lib", scripts },
    }).map(([folder, fields]) => ({ folder, packageJson: toPackageJson(fields) }));
    expect(propose({ packageJson: {}, workspaces }).policy).toMatchObject({
      install: "npm install",
      build: "(cd lib && npm run build) && (cd cli && npm run build)",
      commands: { cli: "node cli/dist/cli.js" },
      kernel: expect.arrayContaining(["lib/package.json#/scripts"]),
    });
  });

  test("go through Yarn under Plug'n'Play", () => {
    const { commands } = propose({ packageJson: { bin: "cli.js" }, plugAndPlay: true }).policy;
    expect(commands).toEqual({ cli: "yarn node cli.js" });
  });

  test("npm's placeholder is no test", () => {
    const scripts = { test: 'echo "Error: no test specified" && exit 1' };
    expect(propose({ packageJson: { scripts } }).policy.test).toBeUndefined();
  });
});

describe("the kernel", () => {
  const filesOf = (facts) =>
    propose(facts).policy.kernel.filter((it) => !ALWAYS_PROPOSED.includes(it) && !it.includes("#"));

  test.each([
    [{ build: "npm run copy", copy: "node ./scripts/a.mjs" }, ["scripts/a.mjs"]],
    [{ build: "tsc", prebuild: "sh 'tools/b c.sh'" }, ["tools/b c.sh"]],
    [{ build: "cd tools && cd ../scripts && node a.mjs" }, ["scripts/a.mjs"]],
    [{ postinstall: "node --import=./scripts/a.mjs other.js" }, ["scripts/a.mjs"]],
    [{ release: "node scripts/a.mjs" }, []],
    [{ build: "tsc # node scripts/a.mjs" }, []],
    [{ build: "node src/tool.js && node main.js", test: "node tests/a.test.js" }, []],
  ])("holds the tools that %j runs", (scripts, expected) => {
    const files = [
      "package-lock.json",
      "scripts/a.mjs",
      "tools/b c.sh",
      "src/tool.js",
      "main.js",
      "tests/a.test.js",
    ];
    expect(filesOf({ packageJson: { scripts }, files, entries: ["main.js"] })).toEqual(expected);
  });

  test("holds the configuration of the test runners that are in use", () => {
    const { kernel } = propose({ packageJson: { jest: {} }, files: ["web/vitest.config.ts"] }).policy;
    expect(kernel.filter((it) => /jest|mocha/.test(it))).toEqual([
      "**/{vitest,jest,ava,playwright}.{config,workspace}.*",
      "package.json#/jest",
    ]);
  });

  test.each([
    ".github/hooks/a.json",
    ".github/copilot/settings.json",
    ".github/instructions/a.instructions.md",
    "opencode.json",
    ".opencode/plugins/a.js",
    "web/AGENTS.override.md",
    "web/.claude/skills/a/SKILL.md",
    "vitest.config.mjs",
    "vite.config.ts",
    "tools/hooks/pre-push",
  ])("holds %s", (path) => {
    const packageJson = { devDependencies: { vitest: "4" }, scripts: { prepare: "husky tools/hooks" } };
    const kernel = kernelMatcher(propose({ packageJson, files: ["vite.config.ts"] }).policy.kernel);
    expect([path, "src/main.js", ".github/ISSUE_TEMPLATE.md"].filter(kernel.covers)).toEqual([path]);
  });

  test.each([
    ["src/system-prompt.ts", "", true],
    ["agent/SYSTEM_INSTRUCTIONS.md", "", true],
    ["agent/prompts/review.md", "", true],
    ["src/subagents/built-in/explore.md", "You are a codebase exploration agent.", true],
    ["src/agents/README.md", "How to add an agent.", false],
    ["src/core/prompts.ts", "export const text = `You are an agent.`;", true],
    ["src/reviewPrompt.js", 'export const SYSTEM = "Be brief.";', true],
    ["src/ecosystem-prompt.ts", "", false],
    ["src/ui/prompt.ts", 'ask("You are about to delete this. Go on?");', false],
    ["src/agent.ts", "`You are an agent.`", false],
  ])("%s with %j is a prompt: %s", (path, text, expected) => {
    expect(isPrompt(path, text)).toBe(expected);
  });

  test("holds each prompt once", () => {
    const nested = ["a/prompts/parts/one.md", "a/prompts/two.md"];
    expect(filesOf({ files: nested, prompts: new Map(nested.map((it) => [it, 0])) })).toEqual([
      "a/prompts/**/*.{md,txt}",
    ]);
    const files = ["prompts/system-prompt.md", "src/system-prompt.ts"];
    expect(filesOf({ files, prompts: new Map(files.map((it) => [it, 0])) })).toEqual([
      "prompts/**",
      files[1],
    ]);
  });

  test("leaves out a prompt that imports much of the product, and says so", () => {
    const prompts = new Map(Object.entries({ "a/system-prompt.ts": 2, "b/system-prompt.ts": 80 }));
    const facts = { files: [...prompts.keys()], prompts };
    expect(filesOf(facts)).toEqual(["a/system-prompt.ts"]);
    expect(propose(facts).notices.join()).toContain("b/system-prompt.ts looks like a prompt");
  });

  test("lists the files beside a symbolic link one by one", () => {
    const { policy, notices } = propose({ files: ["AGENTS.md"], symlinks: ["CLAUDE.md"] });
    expect(policy.kernel.filter((it) => /AGENTS(,|\.md)/.test(it))).toEqual(["AGENTS.md"]);
    expect(notices.join()).toContain("no symbolic link");
  });
});

test.each([
  ["git+file:///srv/gate#v1", ["/srv/gate"], false, false],
  ["file:vendor/gate.tgz", undefined, true, false],
  ["file:../gate", undefined, false, true],
  ["^1.0.0", undefined, false, false],
])("a gate that is installed from %s", (source, ...expected) => {
  const packageJson = { devDependencies: { "fitness-gate": source } };
  const { policy, notices } = propose({ packageJson, files: ["vendor/gate.tgz"] });
  expect([
    policy.runner?.mounts,
    policy.kernel.includes("vendor/gate.tgz"),
    notices.join().includes("cannot install the gate"),
  ]).toEqual(expected);
});
