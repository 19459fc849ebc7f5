import { chmodSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeRepo, must, ROOT, tempDir } from "../support/index.js";
import { alice, bob, kernelRepo, mallory, policyWith, SIGNERS } from "./support.js";

describe("signers", () => {
  const signers = (repo, ...args) => repo.cli(["signers", ...args, "--format", "json"]);
  const names = ({ json }) => json.signers.map(({ principal }) => principal);

  test("a rotation keeps comments and line endings, and takes effect once it is signed", async () => {
    const repo = kernelRepo();
    repo.write({ [SIGNERS]: `# People only.\n${alice.line}`.replaceAll("\n", "\r\n") });
    expect(names(await signers(repo, "add", mallory.file))).toEqual([alice.principal, mallory.principal]);
    await signers(repo, "add", "bob", bob.publicKey, "--expires", "2099-01-31");
    await signers(repo, "remove", alice.principal);
    expect(repo.read(SIGNERS)).toBe(
      `# People only.\n${mallory.line}bob valid-before="20990131235959Z" ${bob.publicKey}\n`.replaceAll(
        "\n",
        "\r\n",
      ),
    );
    const fingerprint = must("ssh-keygen", ["-l", "-f", bob.file]).split(" ")[1];
    expect((await repo.cli(["signers", "list"])).stdout).toContain(`${fingerprint}  until 2099-01-31`);
    expect(names(await signers(repo, "remove", fingerprint))).toEqual([mallory.principal]);
    repo.commit({}, { key: alice });
    await repo.accepts();
  });

  test.each([
    [["add", alice.file], /already listed/],
    [["add", "notes.md"], /neither a key file/],
    [["add", `x ${mallory.publicKey}\ny`, bob.file], /cannot be a signer's name/],
    [["remove", "nobody"], /No listed key/],
    [["remove", `${alice.file}.pub`], /no key that can sign/],
  ])("bad input changes nothing (%#)", async (args, cause) => {
    const repo = kernelRepo();
    repo.write({ [SIGNERS]: alice.line });
    expect(await signers(repo, ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
    expect(repo.read(SIGNERS)).toBe(alice.line);
  });
});

describe("doctor", () => {
  async function doctor(repo, env) {
    const { status, json } = await repo.cli(["doctor", "--format", "json"], { env });
    return {
      status,
      ...Object.fromEntries(json.checks.map((it) => [it.name, `${it.status}: ${it.message}`])),
    };
  }
  const ok = expect.stringMatching(/^ok/);

  test("finds a missing hook and server check, and is content once they are there", async () => {
    const repo = kernelRepo();
    expect(await doctor(repo)).toMatchObject({
      status: 1,
      hooks: expect.stringMatching(/^problem.*missing/),
      server: expect.stringMatching(/^warning.*--no-verify/),
    });
    const server = makeRepo(undefined, ["--bare"]);
    cpSync(join(ROOT, "hooks/pre-receive"), join(server.dir, "hooks/pre-receive"));
    cpSync(join(ROOT, "hooks/pre-push"), join(repo.dir, ".git/hooks/pre-push"));
    repo.git("remote", "add", "origin", server.dir);
    expect(await doctor(repo)).toMatchObject({ status: 0, hooks: ok, server: ok, keys: ok, kernel: ok });
    chmodSync(join(repo.dir, ".git/hooks/pre-push"), 0o644);
    expect((await doctor(repo)).hooks).toMatch(/^problem/);
  });

  test("reads a policy that is not committed yet, and asks for `init` without one", async () => {
    const repo = makeRepo();
    expect(await repo.cli(["doctor"])).toMatchObject({ status: 2, stderr: expect.stringContaining("init") });
    repo.write({ ...policyWith(), [SIGNERS]: alice.line });
    expect(await doctor(repo)).toMatchObject({ policy: expect.stringMatching(/^warning/), signers: ok });
  });

  test("follows husky, which a linked worktree lacks and HUSKY=0 turns off", async () => {
    const repo = kernelRepo();
    must(process.execPath, [join(ROOT, "node_modules/husky/bin.js")], { cwd: repo.dir });
    cpSync(join(ROOT, "hooks/pre-push"), join(repo.dir, ".husky/pre-push"));
    repo.commit();
    expect((await doctor(repo)).hooks).toMatch(/^ok/);
    expect((await doctor(repo, { HUSKY: "0" })).hooks).toMatch(/^problem.*HUSKY=0/);
    const linked = tempDir();
    repo.git("worktree", "add", "--quiet", "--detach", linked);
    expect((await repo.cli(["doctor", "--cwd", linked])).stdout).toMatch(/problem +hooks/);
  });

  test("wants the CI job in the kernel, and each pattern to match", async () => {
    const repo = kernelRepo();
    const workflow = {
      ".github/workflows/gate.yml": "jobs:\n  gate:\n    steps:\n      - run: npx fitness-gate check\n",
    };
    repo.commit({ ...workflow, ...policyWith("src/kernle/**") });
    expect(await doctor(repo)).toMatchObject({
      server: expect.stringMatching(/^warning.*without a signature/),
      kernel: expect.stringMatching(/^warning.*src\/kernle/),
    });
    const gitlab = { ".github": null, ".gitlab-ci.yml": readFileSync(join(ROOT, "hooks/ci/gitlab-ci.yml")) };
    repo.commit({ ...gitlab, ...policyWith(".gitlab-ci.yml") });
    expect(await doctor(repo)).toMatchObject({ server: ok, kernel: ok });
  });

  test("finds a listed key without a passphrase, and no other", async () => {
    const repo = kernelRepo();
    const HOME = tempDir();
    cpSync(mallory.file, join(HOME, ".ssh/id_ed25519"));
    cpSync(bob.file, join(HOME, ".ssh/work"));
    expect((await doctor(repo, { HOME })).keys).toMatch(/^problem.*\.ssh\/work is the key of bob/);
    must("ssh-keygen", ["-q", "-p", "-a", "1", "-N", "a long phrase", "-f", join(HOME, ".ssh/work")]);
    expect((await doctor(repo, { HOME })).keys).toMatch(/^ok/);
    repo.git("config", "user.signingkey", `${alice.file}.pub`);
    expect((await doctor(repo, { HOME })).keys).toMatch(/^problem.*alice/);
  });
});
