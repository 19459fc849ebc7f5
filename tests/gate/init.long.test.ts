import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { BIN, cli, makeKey, makeRepo, must, repoAt, run, tempDir } from "../support/index.js";
import { HARMLESS, ORPHAN } from "./support.js";

const POLICY = ".fitness-gate/policy.json";
const SIGNERS = ".fitness-gate/allowed_signers";
const SCENARIO = ".fitness-gate/scenarios/start.json";
const key = makeKey();

const project = (files = {}) =>
  makeRepo({
    "package.json": { name: "app", private: true, type: "module", bin: "src/main.js" },
    "src/main.js": 'console.log("Usage: app 1.2.3 [options]");\n',
    ...files,
  });
const init = (repo, ...args) => repo.cli(["init", "--key", `${key.file}.pub`, ...args]);

/** Commits what init wrote, and gives the repository a remote that holds it. */
function publish(repo) {
  repo.commit({}, { key });
  const remote = tempDir();
  must("git", ["clone", "--quiet", "--bare", repo.dir, remote]);
  repo.git("remote", "add", "origin", remote);
  return () => run("git", ["push", "origin", "main"], { cwd: repo.dir });
}

test("from nothing to a refused and an accepted push, by the commands that it prints", async () => {
  const repo = project();
  const remote = tempDir();
  must("git", ["clone", "--quiet", "--bare", repo.dir, remote]);
  repo.git("remote", "add", "origin", remote);
  const push = async () => ({ ...(await run("git", ["push", "origin", "main"], { cwd: repo.dir })) });

  const { status, stdout } = await init(repo);
  expect(status).toBe(0);
  expect(stdout).toContain('"cli": "node src/main.js"');
  expect(JSON.parse(repo.read(SCENARIO))).toEqual({
    command: "cli",
    args: ["--help"],
    expect: { exitCode: 0, stdout: "Usage: app" },
  });
  must("sh", ["-ec", stdout.match(/^ {2}git .*/gm).join("\n")], { cwd: repo.dir });
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(await push()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("first policy, signed by"),
  });

  repo.commit(ORPHAN);
  expect(await push()).toMatchObject({ status: 1, stdout: expect.stringContaining("orphan (reject)") });
  repo.commit({ "src/retry.js": null, ...HARMLESS });
  expect((await push()).status).toBe(0);

  expect((await init(repo, "--format", "json")).json).toMatchObject({ written: false, changes: [] });
  expect(repo.git("status", "--porcelain")).toBe("");
});

describe("the proposal", () => {
  test("names entries, commands, and what steers the agent or the judge", async () => {
    const scripts = { build: "tsc && npm run copy", copy: "node scripts/copy.mjs", test: "sh tools/test.sh" };
    const repo = makeRepo({
      "package.json": { name: "app", bin: { app: "dist/cli.js" }, scripts },
      "pnpm-lock.yaml": "",
      "tsconfig.json": { compilerOptions: { rootDir: "src", outDir: "dist" } },
      "src/cli.ts": 'import { guard } from "./kernel/guard.js";\nguard();\n',
      "src/kernel/guard.ts": 'import { limit } from "../limit.js";\nexport const guard = () => limit;\n',
      "src/limit.ts": "export const limit = 1;\n",
      "prompts/system.md": "Be careful.\n",
      "scripts/copy.mjs": "",
      "scripts/unrelated.mjs": "",
      "tools/test.sh": "",
    });
    const { json } = await init(repo, "--dry-run", "--format", "json");
    const policy = JSON.parse(json.changes.find(({ file }) => file === POLICY).content);
    expect(policy).toMatchObject({
      entries: ["src/cli.ts"],
      install: "pnpm install --frozen-lockfile",
      build: "pnpm run build",
      commands: { cli: "node dist/cli.js" },
      scenarios: { demand: "measured" },
      test: "pnpm run test",
    });
    expect(policy.kernel).toEqual(
      expect.arrayContaining([
        "prompts/**",
        "src/kernel/**",
        "scripts/copy.mjs",
        "tools/test.sh",
        ".github/workflows/**",
        "**/.npmrc",
        "package.json#/scripts",
        "package.json#/devDependencies/fitness-gate",
      ]),
    );
    expect(policy.kernel).not.toContain("scripts/unrelated.mjs");
    expect(json.notices.join()).toMatch(/outside the kernel.*src\/limit\.ts/);
    expect([repo.git("status", "--porcelain"), existsSync(join(repo.dir, ".husky"))]).toEqual(["", false]);
  });

  test("finds a package in a folder, its workspace's program and its prompts", async () => {
    const repo = makeRepo({
      "agent/package.json": { workspaces: ["packages/*"] },
      "agent/packages/cli/package.json": { name: "cli", bin: "main.js" },
      "agent/packages/cli/main.js": 'require("./prompts.js");\n',
      "agent/packages/cli/prompts.js": 'exports.text = "You are an agent.";\n',
      "agent/tests/system-prompt.md": "",
      "examples/package.json": { name: "example", bin: "main.js" },
    });
    const { json } = await init(repo, "--dry-run", "--format", "json");
    const { commands, kernel } = JSON.parse(json.changes.find(({ file }) => file === POLICY).content);
    expect(commands).toEqual({ cli: "node agent/packages/cli/main.js" });
    expect(kernel.filter((it) => it.startsWith("agent/"))).toEqual([
      "agent/packages/cli/prompts.js",
      "agent/package.json#/scripts",
      "agent/package.json#/devDependencies/fitness-gate",
    ]);
  });

  test("gives a library a scenario that loads it", async () => {
    const repo = makeRepo({
      "package.json": { name: "lib", type: "module", exports: "./index.js" },
      "index.js": "export const one = () => 1;\n",
    });
    expect((await init(repo, "--format", "json")).json.notices).toEqual([]);
    expect(JSON.parse(repo.read(SCENARIO)).script[0]).toBe('import "lib";');
  });

  test("leaves reachability off where the command never answers, and says so", async () => {
    const repo = project({ "src/main.js": 'console.log("Starting");\nthrow new Error(`No ${"token"}.`);\n' });
    expect((await init(repo)).stdout).toMatch(/Reachability is off[^]*Error: No token\./);
    expect(JSON.parse(repo.read(POLICY)).commands).toBeUndefined();
  });

  test("calls the scenario a guess where the build fails", async () => {
    const repo = project({
      "package.json": { name: "app", bin: "src/main.js", scripts: { build: "exit 7" } },
    });
    expect((await init(repo)).stdout).toMatch(/are guesses.*status 7/);
  });

  test.each([
    ["exit 0", "npm run test"],
    ["exit 1", undefined],
  ])("names the tests only if they pass: %s", async (test, expected) => {
    const repo = project({ "package.json": { name: "app", bin: "src/main.js", scripts: { test } } });
    expect((await init(repo)).stdout.includes('has no "test"')).toBe(!expected);
    expect(JSON.parse(repo.read(POLICY)).test).toBe(expected);
  });

  test("keeps a policy that is there", async () => {
    const typed = '// Ours.\n{ "version": 1 }\n';
    const repo = project({ [POLICY]: typed });
    expect((await init(repo)).status).toBe(0);
    expect(repo.read(POLICY)).toBe(typed);
  });
});

describe("the key", () => {
  test("is never generated; a later run lists the user's own", async () => {
    const repo = project();
    const home = tempDir();
    cpSync(join(process.env.HOME, ".gitconfig"), join(home, ".gitconfig"));
    const again = () => repo.cli(["init", "--no-run"], { env: { HOME: home } });
    expect((await again()).stdout).toContain("No SSH key was found");
    expect([readdirSync(home), repo.read(SIGNERS)]).toEqual([
      [".gitconfig"],
      expect.not.stringContaining("AAAA"),
    ]);

    mkdirSync(join(home, ".ssh"));
    cpSync(`${key.file}.pub`, join(home, ".ssh/id_ed25519.pub"));
    await again();
    expect(repo.read(SIGNERS)).toContain(`\nagent@example.com ${key.publicKey}\n`);
  });

  test("is not added beside another's", async () => {
    const other = makeKey("other@example.com");
    const repo = project({ [SIGNERS]: other.line });
    expect((await init(repo, "--no-run")).stdout).toContain("signers add");
    expect(repo.read(SIGNERS)).toBe(other.line);
  });

  test("that is none stops init before it writes", async () => {
    const repo = project();
    const { status, stderr } = await cli(tempDir(), ["init", "--cwd", repo.dir, "--key", "package.json"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("holds no SSH public key")]);
    expect(repo.git("status", "--porcelain")).toBe("");
  });
});

describe("a hook that is there", () => {
  const SHELL = "cat > .git/seen\nexit 0\n";
  const NODE = `#!${process.execPath}\nimport("fs").then((fs) => fs.writeFileSync(".git/seen", fs.readFileSync(0)));\n`;

  test.each([
    [".husky/pre-push", SHELL],
    [".git/hooks/pre-push", `#!/bin/sh\n${SHELL}`],
    [".git/hooks/pre-push", NODE],
  ])("%s runs after the gate, with git's input", async (path, text) => {
    const repo = project({ [POLICY]: { version: 1 }, [path]: text });
    chmodSync(join(repo.dir, path), 0o755);
    await init(repo);
    const written = repo.read(path);
    await init(repo);
    expect(repo.read(path)).toBe(written);

    const push = publish(repo);
    repo.commit(ORPHAN);
    expect([(await push()).status, existsSync(join(repo.dir, ".git/seen"))]).toEqual([1, false]);
    const head = repo.commit({ "src/retry.js": null });
    expect((await push()).status).toBe(0);
    expect(repo.read(".git/seen")).toContain(`refs/heads/main ${head} refs/heads/main`);
  });

  test("a linked worktree runs its own hooks, and the gate where it has none", async () => {
    const repo = project({ [POLICY]: { version: 1 }, ".husky/post-commit": "touch committed\n" });
    await init(repo);
    publish(repo);
    repo.commit(ORPHAN);
    const linked = repoAt(tempDir());
    repo.git("worktree", "add", "--quiet", "--detach", linked.dir);
    repo.git("config", "fitness-gate.only", "kernel,patch,orphans");
    const { status, stdout } = await run("git", ["push", "origin", "HEAD:main"], { cwd: linked.dir });
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/reachability +skipped[^]*orphan \(reject\)/),
    ]);

    cpSync(join(repo.dir, ".husky/_"), join(linked.dir, ".husky/_"), { recursive: true });
    rmSync(join(linked.dir, "committed"));
    linked.commit();
    expect(linked.read("committed")).toBe("");
  });

  test("lefthook's settings gain a script and keep their comments, and doctor follows them", async () => {
    const config = "# Ours.\npre-push:\n  commands:\n    lint:\n      run: npm run lint\n";
    const repo = project({ "lefthook.yml": config });
    await init(repo, "--no-run");
    expect(repo.read("lefthook.yml")).toContain(config);
    expect(parse(repo.read("lefthook.yml"))["pre-push"].scripts).toEqual({
      "fitness-gate.sh": { runner: "sh", use_stdin: true },
    });
    expect(repo.read(".lefthook/pre-push/fitness-gate.sh")).toContain("hook pre-push");

    const hooks = async (env) =>
      (await repo.cli(["doctor", "--format", "json"], { env })).json.checks.find(
        ({ name }) => name === "hooks",
      );
    // Until lefthook's next install, git's own hook runs the gate.
    expect((await hooks()).message).toBe(".git/hooks/pre-push runs the gate on push.");
    repo.write({ ".git/hooks/pre-push": '#!/bin/sh\nlefthook run pre-push "$@"\n' });
    chmodSync(join(repo.dir, ".git/hooks/pre-push"), 0o755);
    expect([(await hooks()).status, (await hooks({ LEFTHOOK: "0" })).status]).toEqual(["ok", "problem"]);
  });
});

test("where the project installs the gate, the hook uses that copy and editors get the schemas", async () => {
  const repo = project({ ".gitignore": "node_modules\n" });
  mkdirSync(join(repo.dir, "node_modules/.bin"), { recursive: true });
  symlinkSync(join(BIN, "../../../.."), join(repo.dir, "node_modules/fitness-gate"));
  symlinkSync(BIN, join(repo.dir, "node_modules/.bin/fitness-gate"));
  await init(repo, "--no-run");
  expect(repo.git("config", "--list", "--local")).not.toContain("fitness-gate.command");
  for (const file of [POLICY, SCENARIO]) {
    const { $schema } = JSON.parse(repo.read(file));
    expect(readFileSync(join(repo.dir, file, "..", $schema), "utf8")).toContain("json-schema.org");
  }
});
