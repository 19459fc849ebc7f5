import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildCheckout } from "#runner";
import { openRepository } from "#core";
import { must, ROOT, tempDir, writeFiles } from "../support/index.js";
import { CONFINEMENTS, hasBubblewrap, judge, leftovers, measure, project, scenario } from "./support.js";

const reachability = (report) => report.checks.find(({ name }) => name === "reachability");
const HELLO = { "src/cli.js": 'console.log("hello")', ...scenario("a", { expect: { stdout: "hello" } }) };

describe.each(CONFINEMENTS)("with confinement %s", (confinement) => {
  test("install, build, scenarios and tests see no agent, token, hook variable or home", async () => {
    const secret = ["s3cret", "value"].join("-");
    const npmrc = `registry=https://me:${secret}@registry.example/\n//registry.example/:_authToken=${secret}\n`;
    const home = writeFiles(tempDir(), { ".npmrc": npmrc });
    const spy = `
      import fs from "node:fs";
      const rc = process.env.HOME + "/.npmrc";
      const seen = JSON.stringify(process.env) + (fs.existsSync(rc) ? fs.readFileSync(rc, "utf8") : "");
      for (const text of [${JSON.stringify(secret)}, "SSH_AUTH_SOCK", '"GIT_', ${JSON.stringify(home)}]) {
        if (seen.includes(text)) throw new Error("saw " + text);
      }
      if (process.argv[2] === "install" && !seen.includes("registry=https://registry.example/")) throw new Error("no registry");
      console.log("hello", process.env.STAGE);`;
    const repo = project(
      { ...HELLO, "src/cli.js": spy, ...scenario("a", { expect: { stdout: "hello test" } }) },
      {
        install: "node src/cli.js install",
        build: "node src/cli.js",
        test: "node src/cli.js",
        runner: { confinement, env: { STAGE: "test" } },
      },
    );
    repo.commit({ "src/data.json": "1" });
    const env = {
      HOME: home,
      npm_config_userconfig: join(home, ".npmrc"),
      SSH_AUTH_SOCK: join(home, "agent"),
      GITHUB_TOKEN: secret,
      LC_TOKEN: secret,
      npm_config__authToken: secret,
      GIT_INDEX_FILE: join(repo.dir, ".git/index"),
    };
    const report = await repo.check(["--only", "reachability,tests"], { env });
    expect(report).toMatchObject({ status: 0, findings: [] });
    const kind = confinement === "off" ? "environment" : "bubblewrap";
    expect(reachability(report).details).toMatchObject({ confinement: kind, dependencies: "installed" });
  });

  test("workspace links lead into the checkout, not the working tree", async () => {
    const repo = project({
      "package.json": { type: "module", workspaces: ["packages/*"] },
      "packages/old/package.json": { name: "@app/old", type: "module", exports: "./index.js" },
      "packages/old/index.js": 'export const old = () => "committed";',
      "packages/new/package.json": { name: "new", type: "module", exports: "./index.js" },
      "packages/new/index.js": 'export const added = () => "unlinked";',
      "local/package.json": { name: "local", type: "module", exports: "./index.js" },
      "local/index.js": 'export const local = () => "file";',
      "src/cli.js": `import { old } from "@app/old"; import { added } from "new"; import { local } from "local"; import dep from "dep";
        console.log(old(), added(), local(), dep);`,
      ...scenario("a", { expect: { stdout: "committed unlinked file installed" } }),
    });
    repo.write({
      "node_modules/dep/index.js": 'module.exports = "installed";',
      "packages/old/index.js": "dirty(",
      "local/index.js": "dirty(",
    });
    mkdirSync(join(repo.dir, "node_modules/@app"));
    symlinkSync("../../packages/old", join(repo.dir, "node_modules/@app/old"));
    symlinkSync(join(repo.dir, "local"), join(repo.dir, "node_modules/local"));
    const { ran } = await measure(repo, { runner: { confinement } });
    expect(ran.sort()).toEqual(["added", "local", "old"]);
  });
});

test.skipIf(!hasBubblewrap)(
  "bubblewrap hides the home directory, the repository and outside listeners",
  async () => {
    const home = writeFiles(tempDir(), { ".ssh/id": "stand-in", "shared/data": "shared" });
    const listeners = [
      createServer((it) => it.end()).listen(0, "127.0.0.1"),
      createServer((it) => it.end()).listen(join(home, "agent")),
    ];
    await Promise.all(listeners.map((it) => once(it, "listening")));
    const cli = `
    import fs from "node:fs";
    import { connect } from "node:net";
    const [home, repo, port] = process.argv.slice(2);
    const can = (act) => { try { act(); return true; } catch { return false; } };
    const reaches = (...to) => new Promise((done) => connect(...to).on("connect", () => done(true)).on("error", () => done(false)));
    console.log(
      can(() => fs.readFileSync(home + "/.ssh/id")),
      can(() => fs.readFileSync(repo + "/.git/HEAD")),
      can(() => fs.appendFileSync("node_modules/dep/index.js", "")),
      await reaches(Number(port), "127.0.0.1"),
      await reaches(home + "/agent"),
      can(() => fs.readFileSync(home + "/shared/data")),
    );`;
    const repo = project({ "src/cli.js": cli });
    repo.write({ "node_modules/dep/index.js": "" });
    const args = [home, repo.dir, String(listeners[0].address().port)];
    try {
      // The unconfined run shows that each probe can succeed.
      for (const [confinement, seen] of [
        ["off", "true "],
        ["required", "false "],
      ]) {
        repo.write({
          ".fitness-gate/policy.json": {
            version: 1,
            commands: { cli: "node src/cli.js" },
            runner: { confinement, mounts: ["~/shared"] },
          },
          // A script of the patch's cannot have a path mounted by naming it.
          "package.json": { type: "module", scripts: { leak: `cat ${home}/.ssh/id ${repo.dir}/.git` } },
          ...scenario("a", { args, expect: { stdout: `${seen.repeat(5)}true` } }),
        });
        const { json } = await repo.cli(["reach", "--format", "json"], { env: { HOME: home } });
        expect(json.scenarios).toMatchObject([{ status: "passed" }]);
      }
    } finally {
      for (const listener of listeners) listener.close();
    }
  },
);

test("a bubblewrap that does not work is reported, and refused where the policy requires it", async () => {
  const bin = writeFiles(tempDir(), {
    bwrap: "#!/bin/sh\necho 'No permissions to create a namespace' >&2; exit 1\n",
  });
  chmodSync(join(bin, "bwrap"), 0o755);
  const env = { PATH: [bin, process.env.PATH].join(delimiter) };
  const reports = [];
  for (const confinement of ["auto", "required"]) {
    const repo = project(HELLO, { runner: { confinement } });
    repo.commit({ "src/data.json": "1" });
    reports.push(await repo.check(["--only", "reachability"], { env }));
  }
  expect(reports.map(({ status }) => status)).toEqual([0, 2]);
  expect(reachability(reports[0]).summary).toMatch(/scrubbed environment only.*No permissions/);
  expect(reports[1].findings[0].message).toContain("requires confinement");
});

test("tools that are installed elsewhere work without a node_modules", async () => {
  const esbuild = join(ROOT, "node_modules/.bin/esbuild");
  const repo = project({
    ...HELLO,
    "src/cli.ts": 'const greet = (): string => "hello"; console.log(greet());',
    "build.sh": `"${esbuild}" src/cli.ts --sourcemap --outdir=dist`,
  });
  const commands = { cli: `node --import ${join(ROOT, "node_modules/tsx/dist/loader.mjs")} dist/cli.js` };
  const path = process.env.PATH;
  process.env.PATH = path
    .split(delimiter)
    .filter((it) => !it.includes("node_modules"))
    .join(delimiter);
  const table = await measure(repo, { build: "sh build.sh", commands }).finally(
    () => (process.env.PATH = path),
  );
  expect(table.ran).toEqual(["greet"]);
});

test("a linked worktree borrows its clone's packages, and runs its own workspaces", async () => {
  const repo = project({
    "local/package.json": { name: "local", type: "module", exports: "./index.js" },
    "local/index.js": 'export const local = () => "committed";',
    "src/cli.js": 'import { local } from "local"; import dep from "dep"; console.log(local(), dep);',
    ...scenario("a", { expect: { stdout: "committed installed" } }),
  });
  repo.write({ "node_modules/dep/index.js": 'module.exports = "installed";', "local/index.js": "dirty(" });
  symlinkSync("../local", join(repo.dir, "node_modules/local"));
  for (const dir of [join(tempDir(), "beside"), join(repo.dir, "inside")]) {
    repo.git("worktree", "add", "--quiet", "--detach", dir);
    expect((await measure({ dir })).ran).toEqual(["local"]);
  }
});

test("pnpm's programs find its store, through a node_modules that is a link", async () => {
  const repo = project(HELLO);
  repo.write({
    "node_modules/.pnpm/tool@1.0.0/node_modules/tool/bin.js": "",
    "node_modules/.bin/tool":
      '#!/bin/sh\nexec node "$(dirname "$0")/../.pnpm/tool@1.0.0/node_modules/tool/bin.js"\n',
  });
  chmodSync(join(repo.dir, "node_modules/.bin/tool"), 0o755);
  const store = join(tempDir(), "node_modules");
  renameSync(join(repo.dir, "node_modules"), store);
  symlinkSync(store, join(repo.dir, "node_modules"));
  expect((await measure(repo, { build: "tool" })).results.a.status).toBe("passed");
});

test("a build that puts a link in a package's place harms nothing behind it", async () => {
  const outside = writeFiles(tempDir(), { "node_modules/dep/index.js": "" });
  const repo = project({ ...HELLO, "lib/package.json": {} });
  const { results } = await measure(repo, { build: `rm -r lib && ln -s ${outside} lib` });
  expect([results.a.status, existsSync(join(outside, "node_modules/dep/index.js"))]).toEqual([
    "passed",
    true,
  ]);
});

test("node_modules is reused until the lockfile changes", async () => {
  const repo = project({ ...HELLO, "package-lock.json": "{}" }, { install: "mkdir node_modules" });
  repo.write({ "node_modules/dep/index.js": "" });
  const dependencies = async (files) => {
    repo.commit(files);
    return reachability(await judge(repo)).details.dependencies;
  };
  expect(await dependencies({ "src/data.json": "1" })).toBe("reused");
  expect(await dependencies({ "web/package-lock.json": "{}" })).toBe("installed");
  expect(await dependencies({ "web/package-lock.json": null, "package-lock.json": "{ }" })).toBe("installed");
});

test("a lasting checkout is a fresh repository that holds the committed bytes", async () => {
  const repo = project({ ".gitattributes": "*.txt text eol=crlf export-ignore\n", "a.txt": "one\n" });
  const [repository, head] = [await openRepository(repo.dir), repo.git("rev-parse", "HEAD")];
  const directory = join(tempDir(), "checkout");
  await buildCheckout(repository, head, directory, { build: "mkdir dist && cp a.txt dist" });
  expect(readFileSync(join(directory, "dist/a.txt"), "utf8")).toBe("one\n");
  const git = (...args) => must("git", args, { cwd: directory });
  expect([git("status", "--porcelain"), git("fsck"), git("rev-list", "--count", "HEAD")]).toEqual([
    "",
    "",
    "1",
  ]);
  expect(git("rev-parse", "--git-common-dir")).toBe(".git");

  const failing = join(tempDir(), "checkout");
  await expect(buildCheckout(repository, head, failing, { build: "echo no; exit 1" })).rejects.toThrow(
    "status 1.\nno",
  );
  expect([existsSync(failing), ...leftovers()]).toEqual([false]);
});
