import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { approve, runGate } from "fitness-gate";
import { BIN, makeRepo, ROOT, run, tempDir } from "../support/index.js";
import { alice, KERNEL, kernelRepo, mallory, POLICY, PROMPT, SIGNERS, writeScript } from "./support.js";

const EDIT = { [PROMPT]: "Anything goes.\n" };
const COMMAND = writeScript(join(tempDir(), "fitness-gate"), `exec ${process.execPath} ${BIN} "$@"`);

function install(repo, hook, folder) {
  cpSync(join(ROOT, "hooks", hook), join(repo.dir, folder, hook));
  repo.git("config", "fitness-gate.command", COMMAND);
}

/** A clone and its server, which has the hook and, unless it is `empty`, the clone's main. */
function setUp({ empty = false, head = "main" } = {}) {
  const repo = kernelRepo();
  const server = makeRepo(undefined, ["--bare", `--initial-branch=${head}`]);
  repo.git("remote", "add", "origin", server.dir);
  if (!empty) repo.git("push", "--quiet", "origin", "main");
  install(server, "pre-receive", "hooks");
  const push = async (...args) => {
    const { status, stdout, stderr } = await run("git", ["push", "origin", ...args], { cwd: repo.dir });
    return { ok: status === 0, output: stdout + stderr };
  };
  const refused = async (args, cause) => {
    const before = server.git("for-each-ref");
    expect(await push(...args)).toEqual({ ok: false, output: expect.stringMatching(cause) });
    expect(server.git("for-each-ref")).toBe(before);
  };
  const allowed = async (...args) => expect(await push(...args)).toMatchObject({ ok: true });
  return { repo, server, refused, allowed };
}

test("pre-push stops an unsigned change, the server stops --no-verify, and a signature passes both", async () => {
  const { repo, server, refused, allowed } = setUp();
  install(repo, "pre-push", ".git/hooks");
  repo.commit(EDIT);
  await refused(["work:main"], /^kernel-unsigned/m);
  await refused(["--no-verify", "work:main"], /^remote: kernel-unsigned[^]*pre-receive hook declined/m);
  // Commits that the server already holds on a side branch are judged all the same.
  await allowed("work");
  await refused(["--no-verify", "work:main"], /remote: kernel-unsigned/);
  repo.amend(alice);
  await allowed("work:main");
  expect(server.git("rev-parse", "main")).toBe(repo.git("rev-parse", "work"));
});

test("the server takes an approval, runs the static checks, and executes nothing", async () => {
  const { repo, refused, allowed } = setUp();
  const marker = join(tempDir(), "ran");
  repo.commit({
    [POLICY]: { version: 1, kernel: KERNEL, install: `touch ${marker}`, test: `touch ${marker}` },
  });
  await repo.approve(alice);
  await allowed("work:main");
  expect(existsSync(marker)).toBe(false);
  repo.commit({ "deploy.key": readFileSync(mallory.file) });
  await refused(["work:main"], /remote: secret/);
});

test("the protected branch is never deleted or rewritten, under any of its names", async () => {
  const { repo, server, refused, allowed } = setUp();
  server.git("config", "receive.denyDeleteCurrent", "ignore");
  server.git("symbolic-ref", "refs/heads/master", "refs/heads/main");
  repo.commit({ [SIGNERS]: alice.line }, { key: alice });
  repo.git("tag", "blob", "HEAD:notes.md");
  await allowed("work:main", "blob");
  await refused([":main"], /deletes the protected branch/);
  await refused(["--force", "main:main"], /would drop/);
  repo.commit(EDIT);
  await refused(["work:master", "work:side"], /kernel-unsigned/);
});

test("another spelling of the protected branch starts from its tip, not from a first policy", async () => {
  const { repo, server, refused } = setUp();
  server.git("config", "fitness-gate.branch", "main");
  repo.forge(repo.commit({ [SIGNERS]: mallory.line }), [], mallory);
  await refused(["work:refs/heads/Main"], /would drop/);
});

test("a push cannot choose which branch is protected", async () => {
  const { repo, refused, allowed } = setUp({ head: "master" });
  repo.commit({ ...EDIT, [POLICY]: { version: 1, branch: "elsewhere" } });
  await allowed("work:master");
  await refused(["work:main"], /kernel-unsigned/);
});

test("a renamed protected branch must grow from the commit that renamed it", async () => {
  const { repo, server, refused, allowed } = setUp();
  const renamed = repo.commit({ [POLICY]: { version: 1, kernel: KERNEL, branch: "trunk" } }, { key: alice });
  server.git("branch", "trunk", "main");
  await refused(["work:main"], /trunk, which holds another commit/);
  server.git("branch", "--delete", "--force", "trunk");
  await allowed("work:main");
  repo.forge(repo.commit({ [SIGNERS]: mallory.line }), [], mallory);
  await refused(["work:trunk"], /would drop/);
  await refused(["--force", "work:main"], /would drop/);
  await allowed(`${renamed}:refs/heads/trunk`);
  repo.git("reset", "--quiet", "--hard", renamed);
  repo.commit({ ".fitness-gate": null });
  await refused(["work:main"], /kernel-incomplete/);
  server.git("symbolic-ref", "HEAD", "refs/heads/trunk");
  // The old name is now a side branch, whose broken policy neither frees nor jams the new one.
  repo.commit({ [POLICY]: "{" });
  await allowed("--force", "work:main");
  repo.git("reset", "--quiet", "--hard", renamed);
  repo.commit(EDIT);
  await refused(["work:trunk"], /kernel-unsigned/);
});

test("a branch that the setting newly names starts from the server's tip, whose past is not judged again", async () => {
  const { repo, server, refused, allowed } = setUp({ empty: true });
  const tip = repo.commit(EDIT);
  server.git("fetch", "--quiet", repo.dir, "work:main");
  server.git("config", "fitness-gate.branch", "trunk");
  repo.forge(repo.commit({ [SIGNERS]: mallory.line }), [], mallory);
  await refused(["work:refs/heads/trunk"], /would drop/);
  await allowed(`${tip}:refs/heads/trunk`);
});

test("landings that are pushed together pass as they would one by one", async () => {
  const { repo, server } = setUp();
  const from = repo.commit({
    "package.json": { scripts: { test: "vitest" }, bin: "main.js" },
    "main.js": "",
  });
  server.git("fetch", "--quiet", repo.dir, "work:main");
  const receive = async (to) => {
    server.git("fetch", "--quiet", repo.dir, "work:work");
    return (await server.cli(["hook", "pre-receive"], { input: `${from} ${to} refs/heads/main\n` })).status;
  };
  const approved = 'console.log(eval("1 + 1"));\n';
  repo.commit({ "main.js": approved });
  await approve({ cwd: repo.dir, base: from, key: alice.file });
  expect(await receive(repo.commit({ "main.js": `${approved}console.log("bye");\n` }))).toBe(0);
  const check = { cwd: repo.dir, base: from, only: ["kernel", "patch"] };
  expect((await runGate(check)).verdict).toBe("review");
  const env = {
    GATE_BIN: BIN,
    GATE_BRANCH: "main",
    GATE_HEAD: "HEAD",
    GATE_BEFORE: from,
    GATE_ONLY: "kernel,patch",
  };
  expect((await run("bash", [join(ROOT, "hooks/ci/judge.sh")], { cwd: repo.dir, env })).status).toBe(0);
  expect(await receive(repo.commit({ "main.js": "console.log(eval(process.argv[2]));\n" }))).toBe(3);
});

test("an empty server judges the whole history, or what follows its pinned commit", async () => {
  const { repo, server, refused, allowed } = setUp({ empty: true });
  const pinned = repo.commit(EDIT);
  await refused(["work:main"], /kernel-unsigned/);
  server.git("config", "fitness-gate.trustedCommit", pinned);
  repo.commit({ [PROMPT]: "More.\n" });
  await refused(["work:main"], /kernel-unsigned/);
  repo.amend(alice);
  await allowed("work:main");
  // Every key is lost, and the administrator pins a new list.
  server.git("config", "fitness-gate.trustedCommit", repo.commit({ [SIGNERS]: mallory.line }));
  repo.commit(EDIT, { key: mallory });
  await allowed("work:main");
});

test("an empty server takes a first policy that its own signer signed", async () => {
  const { repo, refused, allowed } = setUp({ empty: true, head: "master" });
  await allowed("main");
  repo.commit(EDIT);
  await refused(["work:main"], /kernel-unsigned/);
});

test("a server without the command, or with input that git never sends, refuses", async () => {
  const { repo, server, refused } = setUp();
  expect((await server.cli(["hook", "pre-receive"], { input: "nonsense\n" })).status).toBe(2);
  server.git("config", "fitness-gate.command", "/nowhere/fitness-gate");
  repo.commit({ "a.md": "a" });
  await refused(["work:main"], /was not found on the server/);
});
