// The real hook managers: from the registry, and pre-commit from PATH.
import { delimiter, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ORPHAN } from "../gate/support.js";
import { makeKey, makeRepo, must, ROOT, run, tempDir } from "../support/index.js";
import { INSTALL } from "../support/installed.js";

const tools = tempDir();
const programs = [tools, ROOT].map((it) => join(it, "node_modules/.bin"));
const env = { ...process.env, PATH: [...programs, process.env.PATH].join(delimiter) };
const key = makeKey();

beforeAll(() => {
  must("npm", ["install", "--prefix", tools, "--ignore-scripts", "simple-git-hooks@2", "lefthook@2"]);
}, INSTALL.timeout);

test.each([
  ["husky", { "package.json": { scripts: { prepare: "husky" } } }],
  ["husky web/.husky", { "web/package.json": { scripts: { prepare: "cd .. && husky web/.husky" } } }],
  ["simple-git-hooks", { "package.json": { "simple-git-hooks": { "pre-push": "true" } } }],
  ["simple-git-hooks", { "package.json": {}, ".simple-git-hooks.json": { "pre-commit": "true" } }],
  ["lefthook install", { "lefthook.yml": "pre-commit:\n  commands:\n    a:\n      run: exit 0\n" }],
  ["lefthook install", { "lefthook.toml": '[pre-push.commands.a]\nrun = "exit 0"\n' }],
  ["pre-commit install --hook-type pre-push", { ".pre-commit-config.yaml": "repos: []\n" }],
])("the gate runs in each worktree, before and after `%s` (%#)", async (install, files) => {
  for (const installedFirst of [true, false]) {
    const repo = makeRepo({
      ...files,
      ".fitness-gate/policy.json": { version: 1, entries: ["src/main.js"] },
      "src/main.js": 'console.log("hello");\n',
    });
    const installHooks = () => must("sh", ["-c", install], { cwd: repo.dir, env });
    if (installedFirst) installHooks();
    expect((await repo.cli(["init", "--key", `${key.file}.pub`])).status).toBe(0);
    repo.commit({}, { key });
    const remote = tempDir();
    must("git", ["clone", "--quiet", "--bare", repo.dir, remote]);
    repo.git("remote", "add", "origin", remote);
    repo.commit(ORPHAN);
    const linked = tempDir();
    repo.git("worktree", "add", "--quiet", "--detach", linked);

    async function expectRefusals() {
      for (const cwd of [repo.dir, linked]) {
        const { status, stdout, stderr } = await run("git", ["push", "origin", "HEAD:main"], { cwd, env });
        expect([status, (stdout + stderr).match(/orphan \(reject\)/g)?.length], stdout + stderr).toEqual([
          1, 1,
        ]);
        expect((await repo.cli(["doctor", "--cwd", cwd])).stdout).toMatch(/^ok +hooks/m);
      }
    }
    await expectRefusals();
    installHooks();
    await expectRefusals();
  }
});
