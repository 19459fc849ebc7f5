import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { approve, GateError, runGate } from "fitness-gate";
import { BIN, blocking, must, repoAt, run, start, tempDir } from "../support/index.js";
import {
  alice,
  applyFix,
  APPROVALS,
  bob,
  kernelRepo,
  mallory,
  POLICY,
  PROMPT,
  SIGNERS,
  withKernelHelpers,
  writeScript,
} from "./support.js";

const EDIT = { [PROMPT]: "Anything goes.\n" };

const runApprove = (repo, key, ...args) => repo.cli(["approve", "--key", key.file, "--yes", ...args]);

test("a person sees the diff and signs, and the approval lands through a squash", async () => {
  const repo = kernelRepo();
  const head = repo.commit({ [PROMPT]: "Be\0 care\u200bless.\u001b[2J\n", "a.md": "a" });
  repo.write({ "staged.md": "Mine.\n", "notes.md": "Unsaved.\n", ".git/info/attributes": "* -diff\n" });
  repo.git("add", "staged.md");
  const { status, stdout } = await runApprove(repo, alice, "--reason", "Agreed in review");
  expect(status).toBe(0);
  expect(stdout).toContain("-Be careful.\n  +Be\\u0000 care\\u{200b}less.\\u001b[2J");
  expect(stdout).toContain("code has run here");
  expect(repo.git("diff", "--name-only", head, "HEAD")).toBe(repo.approvals().join());
  expect(repo.git("status", "--porcelain")).toBe("M notes.md\nA  staged.md");

  repo.forge("HEAD", ["main"]);
  expect(await repo.check()).toMatchObject({ status: 0, verdict: "approve" });
  const log = (await repo.cli(["log", "--format", "json"])).stdout;
  expect(log).toContain('"approval"');
  expect(log).toContain("Agreed in review");
});

describe("the library call", () => {
  test("shows `confirm` what it will sign, and signs only after a yes", async () => {
    const repo = kernelRepo();
    const head = repo.commit({ ...EDIT, "a.md": "a" });
    const options = { cwd: repo.dir, key: alice.file, expires: "2099-01-31" };
    const confirm = vi.fn().mockResolvedValueOnce(false).mockResolvedValueOnce(true);
    expect(await approve({ ...options, confirm })).toMatchObject({ approved: false, cause: "declined" });
    expect([repo.git("rev-parse", "HEAD"), existsSync(join(repo.dir, APPROVALS))]).toEqual([head, false]);
    expect(confirm.mock.lastCall[0]).toMatchObject({
      base: repo.git("rev-parse", "main"),
      head,
      expires: "2099-01-31T23:59:59.000Z",
      kernelDiffs: [{ path: PROMPT, hunks: [{ lines: ["-Be careful.", "+Anything goes."] }] }],
      unsigned: ["a.md"],
    });

    expect(await approve({ ...options, confirm })).toMatchObject({
      approved: true,
      principal: alice.principal,
      kernel: [PROMPT],
      commit: repo.git("rev-parse", "HEAD"),
      file: repo.approvals()[0],
    });
    expect(repo.git("rev-parse", "HEAD^")).toBe(head);
    await repo.accepts();
  });

  test("signs at once without `confirm`, and returns what the command prints", async () => {
    const repo = kernelRepo();
    const options = { cwd: repo.dir, key: alice.file };
    const { json } = await runApprove(repo, alice, "--format", "json");
    expect([await approve(options), json.cause]).toEqual([json, "no-commits"]);
    repo.commit(EDIT);
    await expect(approve({ ...options, key: mallory.file })).rejects.toThrow(GateError);
    expect((await approve(options)).approved).toBe(true);
    await repo.accepts();
  });

  test("signs nothing when HEAD moves or the call is aborted during the review", async () => {
    const repo = kernelRepo();
    repo.commit(EDIT);
    const controller = new AbortController();
    const after = (act) =>
      approve({ cwd: repo.dir, key: alice.file, signal: controller.signal, confirm: () => (act(), true) });
    await expect(after(() => repo.commit({ [PROMPT]: "Unread.\n" }))).rejects.toThrow("HEAD moved");
    await expect(after(() => controller.abort(new Error("Cancelled")))).rejects.toThrow("Cancelled");
    expect([repo.git("status", "--porcelain"), existsSync(join(repo.dir, APPROVALS))]).toEqual(["", false]);
  });
});

test("nothing of the patch runs in the shell that holds the key", async () => {
  const repo = kernelRepo();
  const marker = join(tempDir(), "ran");
  const script = writeScript(join(repo.dir, "tool.sh"), `touch ${marker}; cat`);
  for (const hook of ["pre-commit", "post-commit", "reference-transaction", "post-index-change"]) {
    writeScript(join(repo.dir, "hooks", hook), `touch ${marker}`);
  }
  const policy = { version: 1, install: script, build: script, test: script };
  repo.commit({ [POLICY]: policy, ".gitattributes": "* filter=mine diff=mine\n" }, { key: alice });
  repo.git("config", "core.hooksPath", "hooks");
  repo.git("config", "commit.gpgsign", "true");
  for (const name of ["filter.mine.clean", "diff.mine.textconv", "gpg.program", "core.fsmonitor"]) {
    repo.git("config", name, script);
  }
  // An index that is older than its files makes git read them again.
  must("touch", ["-d", "2020-01-01", join(repo.dir, ".git/index")]);
  expect((await runApprove(repo, alice)).status).toBe(0);
  expect(existsSync(marker)).toBe(false);
  await repo.accepts();
});

test("a revert that deletes a landed approval gets it back with the new one", async () => {
  const repo = kernelRepo();
  repo.commit(EDIT);
  const landed = await repo.approve(alice);
  repo.forge("HEAD", ["main"]);
  repo.git("branch", "--force", "main");
  repo.revert("HEAD");
  expect((await repo.judge()).accepted).toBe(false);
  const { file } = await approve({ cwd: repo.dir, key: alice.file });
  expect(new Set(repo.approvals())).toEqual(new Set([landed, file]));
  expect(repo.git("status", "--porcelain")).toBe("");
  await repo.accepts();
});

test("a clone without the protected branch is told to fetch it", async () => {
  const source = kernelRepo();
  source.commit(EDIT);
  const repo = withKernelHelpers(repoAt(tempDir()));
  repo.git("clone", "--quiet", "--single-branch", "--branch", "work", source.dir, ".");
  const options = { cwd: repo.dir, key: alice.file };
  const { remedy } = await approve(options).catch((error) => error);
  applyFix(repo, { fix: remedy });
  expect((await approve(options)).approved).toBe(true);
  await repo.accepts();
});

test("a failure of the file system is a GateError, and the branch stays", async () => {
  const repo = kernelRepo();
  const head = repo.commit(EDIT);
  const failure = await approve({ cwd: repo.dir, key: "k".repeat(300) }).catch((error) => error);
  expect(failure).toBeInstanceOf(GateError);
  expect([failure.cause.code, repo.git("rev-parse", "HEAD")]).toEqual(["ENAMETOOLONG", head]);
});

test("what is shown is what is signed, even where the object store was altered", async () => {
  const repo = kernelRepo();
  const head = repo.commit(EDIT);
  const fileOf = (name) => join(repo.dir, ".git/objects", repo.git("rev-parse", name).replace(/^../, "$&/"));
  rmSync(fileOf(`HEAD:${PROMPT}`));
  copyFileSync(fileOf("HEAD:notes.md"), fileOf(`HEAD:${PROMPT}`));
  const { status, stderr } = await runApprove(repo, alice);
  expect([status, repo.git("rev-parse", "HEAD")]).toEqual([2, head]);
  expect(stderr).toContain("other content than its id says");
});

test("a later approval replaces one that no longer fits", async () => {
  const repo = kernelRepo();
  repo.commit(EDIT);
  const first = await repo.approve(alice);
  repo.commit({ [PROMPT]: "More.\n" });
  const { json } = await runApprove(repo, bob, "--format", "json", "--expires", "2h");
  expect(json).toMatchObject({ approved: true, principal: bob.principal, kernel: [PROMPT] });
  expect(repo.approvals()).toEqual([json.file]);
  expect(json.file).not.toBe(first);
  await repo.accepts();
  expect((await repo.judge({ now: new Date(Date.now() + 3 * 3_600_000) })).accepted).toBe(false);
});

test("findings: a review is cleared, a reject only with --allow, and neither after an edit", async () => {
  const repo = kernelRepo();
  const finding = (rule, severity, file) => ({ rule, severity, file, message: "Look at this." });
  const house = () => [finding("odd", "review", "a.md"), finding("bad", "reject", "b.md")];
  const judge = async () => blocking(await runGate({ cwd: repo.dir, checks: [house] }));
  repo.commit({ "a.md": "a", "b.md": "b" });
  expect((await runApprove(repo, alice)).stdout).toContain("Nothing to approve");

  expect(await judge()).toEqual(["bad b.md", "odd a.md"]);
  expect((await runApprove(repo, alice)).stdout).toMatch(/still block.*\n {2}bad \(reject\) {2}b\.md/);
  expect(await judge()).toEqual(["bad b.md"]);
  await runApprove(repo, alice, "--allow", "bad");
  repo.commit({ "c.md": "c" });
  expect(await judge()).toEqual([]);
  repo.commit({ "a.md": "edited" });
  expect(await judge()).toEqual(["odd a.md"]);
});

test("a failed run is approved from the last check, for that patch alone", async () => {
  const repo = kernelRepo();
  repo.commit({ [POLICY]: { version: 1, install: "true", test: "false" } }, { key: alice });
  const [{ rule }] = (await runGate({ cwd: repo.dir })).findings.filter(({ check }) => check === "tests");
  await runApprove(repo, alice, "--allow", rule);
  expect((await runGate({ cwd: repo.dir })).verdict).toBe("approve");
  repo.commit({ "a.md": "a" });
  expect((await runGate({ cwd: repo.dir })).verdict).toBe("reject");
});

test("the first policy can be approved by one of its own signers", async () => {
  const repo = kernelRepo();
  repo.forge("HEAD", []);
  repo.git("branch", "--delete", "--force", "main");
  expect((await runApprove(repo, alice)).status).toBe(0);
  await repo.accepts({ base: undefined });
});

test.each([
  ["an unlisted key", ["--key", mallory.file, "--yes"], /unknown key/],
  ["a missing key", ["--key", "nowhere", "--yes"], /no key file/],
  ["no key at all", ["--yes"], /--key FILE/],
  ["no terminal and no --yes", ["--key", alice.file], /--yes/],
  ["a misspelt rule", ["--allow", "kernel-lek"], /Did you mean "kernel-leak"/],
  ["a fixed rule", ["--allow", "cannot-judge"], /cannot clear/],
  ["a past expiry", ["--expires", "2020-01-01"], /not a time in the future/],
  [
    "a patch that no signature can fix",
    ["--key", alice.file, "--yes"],
    /cannot be approved/,
    { [SIGNERS]: null },
  ],
])("%s: status 2, and nothing is committed", async (_, args, cause, files = EDIT) => {
  const repo = kernelRepo();
  const head = repo.commit(files);
  const { status, stderr } = await repo.cli(["approve", ...args]);
  expect([status, repo.git("rev-parse", "HEAD")]).toEqual([2, head]);
  expect(stderr).toMatch(cause);
  expect(existsSync(join(repo.dir, APPROVALS))).toBe(false);
});

test.runIf(process.platform === "linux")("on a terminal, only a yes signs", async () => {
  const repo = kernelRepo();
  repo.commit(EDIT);
  const command = `${process.execPath} ${BIN} approve --key ${alice.file}`;
  const answer = (input) => run("script", ["-qec", command, "/dev/null"], { cwd: repo.dir, input });
  expect(await answer("\n")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Nothing was signed"),
  });
  expect((await answer("y\n")).status).toBe(0);
  await repo.accepts();
});

test.runIf(process.platform === "linux")(
  "a passphrase is asked for on the terminal, on a desktop too",
  async () => {
    const repo = kernelRepo();
    repo.commit(EDIT);
    const key = join(tempDir(), "key");
    copyFileSync(alice.file, key);
    must("ssh-keygen", ["-q", "-p", "-a", "1", "-N", "a long phrase", "-f", key]);
    const command = `${process.execPath} ${BIN} approve --yes --key ${key}`;
    const env = { ...process.env, DISPLAY: "desktop", SSH_ASKPASS: join(tempDir(), "not-installed") };
    const terminal = spawn("script", ["-qec", command, "/dev/null"], { cwd: repo.dir, env });
    terminal.stdout.on(
      "data",
      (text) => /passphrase.*: $/.test(text) && terminal.stdin.write("a long phrase\n"),
    );
    expect(await once(terminal, "close")).toEqual([0, null]);
    await repo.accepts();
  },
);

test("a key in the ssh-agent signs, and doctor says that it could do so unattended", async () => {
  const folder = tempDir();
  const env = { SSH_AUTH_SOCK: join(folder, "s") };
  const agent = start("ssh-agent", ["-D", "-a", env.SSH_AUTH_SOCK]);
  try {
    await vi.waitFor(() => statSync(env.SSH_AUTH_SOCK), { timeout: 30_000 });
    must("ssh-add", ["-q", bob.file], { env: { ...process.env, ...env } });
    copyFileSync(`${bob.file}.pub`, join(folder, "key.pub"));
    const repo = kernelRepo();
    for (const [at, args] of [[], ["--key", join(folder, "key.pub")]].entries()) {
      repo.commit({ [PROMPT]: `Version ${at}.\n` });
      expect((await repo.cli(["approve", "--yes", ...args], { env })).status).toBe(0);
      expect((await repo.accepts()).grants).toMatchObject([{ principal: bob.principal }]);
    }
    expect((await repo.cli(["doctor"], { env })).stdout).toMatch(
      /problem +keys +The ssh-agent holds the key of bob/,
    );
  } finally {
    agent.child.kill();
    await agent.ended;
  }
});
