import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scenarioSchema } from "./schema.js";
import { standInRefusal, writeStandIns } from "./stand-ins.js";

const tempDir = () => mkdtempSync(join(tmpdir(), "t-"));

function treeOf(texts) {
  const root = tempDir();
  for (const [path, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const read = async (paths) => new Map(paths.map((path) => [path, Buffer.from(texts[path])]));
  return { checkout: { root }, sources: { snapshot: { files: new Map(Object.entries(texts)), read } } };
}

const FILES = {
  "package.json": JSON.stringify({
    scripts: { prestart: "warm", start: "npm run inner", inner: "launch cli.js", other: "git status" },
  }),
  "apps/a/package.json": JSON.stringify({ scripts: { serve: "./go.sh" } }),
  "apps/a/go.sh": '#!/bin/bash\necho "needs git"\n. "$(dirname "$0")/more.sh"\nexec node "$(pick)"',
  "apps/a/more.sh": "prepare",
  "bin/app": "#!/usr/bin/env -S interpret --fast\ngit();",
  "bin/bare": "choose",
  "node_modules/.bin/tool": "#!/bin/sh\nbasedir=$(readlink x)",
  "cli.js": "git();",
};

test.each([
  ...["node", "NODE", "node22", "tsx", "bun", "deno"].map((name) => ["true", name, "is a runtime"]),
  ...["sh", "bash", "zsh"].map((name) => ["true", name, "is a shell"]),
  ...["env", "npm", "npx", "pnpm"].map((name) => ["true", name, "starts other programs"]),
  ...[
    ["host --plugin .", "host"],
    ["env A=1 nice host", "host"],
    ["timeout 5 host", "host"],
    ['concurrently "a && host"', "host"],
    ["sh -c 'host'", "host"],
    ["npm start", "warm"],
    ["npm start", "launch"],
    ["npm -w a run serve", "pick"],
    ["npm -w a run serve", "dirname"],
    ["cd apps/a && ./go.sh", "prepare"],
    ["bin/app", "interpret"],
    ["env A=1 bin/bare", "choose"],
    ["tool", "readlink"],
  ].map((row) => [...row, "the policy's command starts"]),
])("under `%s`, nothing stands in for %s, which %s", async (line, name, reason) => {
  expect(await standInRefusal({ [name]: {} }, line, treeOf(FILES))).toBe(
    `its \`programs\` may not replace ${name}, which ${reason}`,
  );
});

test.each(["node cli.js --vcs git", "npm start", "npm -w a run serve", "bin/app"])(
  "under `%s`, a program that only the project's code starts may be replaced",
  async (line) => {
    expect(await standInRefusal({ git: {}, ssh: {}, nodetool: {} }, line, treeOf(FILES))).toBeUndefined();
  },
);

test.each(["../node", "a/b", ".", "-x", "a b", ""])("%j is not a program's name", (name) => {
  const scenario = { command: "cli", programs: { [name]: {} }, expect: { stdout: "x" } };
  expect(scenarioSchema.safeParse(scenario).success).toBe(false);
});

test("a stand-in's text stays data, and its arguments choose its answer", () => {
  const text = "'; touch a; ' $(touch b) `touch c` %s \\n *) \n;; esac";
  const answers = [
    { args: text, stdout: text, stderr: text, exitCode: 3 },
    { args: "log -1", stdout: "one", readsInput: true },
  ];
  const [cwd, [directory]] = [tempDir(), writeStandIns({ scratch: tempDir() }, { git: answers })];
  const git = (args, input) => spawnSync(join(directory, "git"), args, { cwd, input, encoding: "utf8" });
  expect(git([text])).toMatchObject({ stdout: text, stderr: text, status: 3 });
  const fed = git(["log", "-1", "--oneline"], "x\n".repeat(150_000));
  expect([fed.stdout, fed.error]).toEqual(["one", undefined]);
  expect(git(["push"])).toMatchObject({ stderr: "The stand-in for git has no answer to: push\n", status: 1 });
  expect(readdirSync(cwd)).toEqual([]);
});
