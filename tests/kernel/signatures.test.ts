import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { parseSigners } from "#signed-kernel-guard";
import { makeKey, must, repoAt, tempDir } from "../support/index.js";
import {
  alice,
  bob,
  kernelRepo,
  mallory,
  reasons,
  SIGNERS,
  softwareKey,
  withKernelHelpers,
  withSignature,
  writeScript,
  EDIT,
  UNSIGNED,
} from "./support.js";

afterEach(() => vi.unstubAllEnvs());

function repoListing(signers) {
  const repo = kernelRepo();
  repo.commit({ [SIGNERS]: signers }, { key: alice });
  repo.git("branch", "--force", "main");
  return repo;
}

describe("keys", () => {
  test.each(["ecdsa", "rsa"])("%s signs when it is listed", async (type) => {
    const key = makeKey("carol", type);
    const repo = repoListing(key.line);
    repo.commit(EDIT, { key });
    await repo.accepts();
    repo.rewrite((raw) => `${raw}Edited.\n`);
    expect(reasons(await repo.refuses(UNSIGNED))).toEqual(["invalid"]);
  });

  test.each(["sk-ssh-ed25519", "sk-ecdsa-sha2-nistp256"])(
    "%s signs when it is listed, and was touched",
    async (type) => {
      const [token, other] = ["carol", "carol"].map((name) => softwareKey(name, `${type}@openssh.com`));
      const repo = repoListing(token.line);
      const unsigned = repo.commit(EDIT);
      repo.rewrite((raw) => withSignature(raw, token.sign(raw, "git")));
      await repo.accepts();
      repo.git("reset", "--quiet", "--hard", unsigned);
      repo.rewrite((raw) => withSignature(raw, other.sign(raw, "git")));
      await repo.refuses(UNSIGNED);
      repo.git("reset", "--quiet", "--hard", unsigned);
      repo.rewrite((raw) => withSignature(raw, token.sign(raw, "git", { touched: false })));
      expect((await repo.refuses(UNSIGNED)).findings[0].message).toContain("nobody touched");
      // git itself sees nothing wrong.
      repo.git("-c", `gpg.ssh.allowedSignersFile=${SIGNERS}`, "verify-commit", "HEAD");
    },
  );

  test("limits follow the verifier's clock in UTC, not the commit's date", async () => {
    vi.stubEnv("TZ", "Pacific/Kiritimati");
    vi.stubEnv("GIT_COMMITTER_DATE", "2020-06-01T00:00:00Z");
    const repo = repoListing(`bob valid-after="20200101",valid-before="20210101" ${bob.publicKey}\n`);
    repo.commit(EDIT, { key: bob });
    expect(reasons(await repo.refuses(UNSIGNED))).toEqual(["expired"]);
    await repo.accepts({ now: new Date("2020-12-31T23:00:00Z") });
    const early = await repo.refuses(UNSIGNED, { now: new Date("2019-12-31T23:00:00Z") });
    expect(reasons(early)).toEqual(["not-yet-valid"]);
  });

  test("a key that is limited to commits cannot approve", async () => {
    const repo = repoListing(`bob namespaces="g*,!file" ${bob.publicKey}\n`);
    repo.commit(EDIT, { key: bob });
    await repo.accepts();
    repo.amend();
    await repo.approve(bob);
    expect(reasons(await repo.refuses(UNSIGNED))).toContain("wrong-namespace");
  });
});

describe("exactly one SSH signature, of the commit", () => {
  const key = softwareKey("carol");
  const signed = (raw) => withSignature(raw, key.sign(raw, "git"));
  const PGP = "-----BEGIN PGP SIGNATURE-----\n\niQ==\n-----END PGP SIGNATURE-----";
  test.each([
    ["GPG", (raw) => withSignature(raw, PGP), "wrong-kind"],
    ["two", (raw) => withSignature(signed(raw), key.sign(raw, "git")), "wrong-kind"],
    [
      "the other hash's header",
      (raw) => withSignature(raw, key.sign(raw, "git"), "gpgsig-sha256"),
      "wrong-kind",
    ],
    ["another namespace", (raw) => withSignature(raw, key.sign(raw, "file")), "wrong-kind"],
    ["another commit's", (raw) => withSignature(raw, key.sign(`${raw}x`, "git")), "invalid"],
    ["a cut one", (raw) => signed(raw).replace(/\n [\w+/]{70}\n/, "\n"), "invalid"],
    ["one in the message", (raw) => `${raw}\ngpgsig ${key.sign(raw, "git")}`, "unsigned"],
  ])("%s is refused", async (_, edit, reason) => {
    const repo = repoListing(key.line);
    const unsigned = repo.commit(EDIT);
    repo.rewrite(edit);
    expect(reasons(await repo.refuses(UNSIGNED))).toEqual([reason]);
    repo.git("reset", "--quiet", "--hard", unsigned);
    repo.rewrite(signed);
    await repo.accepts();
  });

  test("a signed merge cannot be cut down to one parent by moving its signature", async () => {
    const repo = kernelRepo();
    const side = repo.commit({ "a.md": "a" });
    repo.forge(repo.commit(EDIT), ["main", side], alice);
    repo.rewrite((raw) => {
      const [header] = /gpgsig .*\n( .*\n)+/.exec(raw);
      return raw.replace(header, "").replace(`parent ${side}`, (line) => header + line);
    });
    expect(reasons(await repo.refuses(UNSIGNED))).toEqual(["wrong-kind"]);
  });

  test("in a SHA-256 repository", async () => {
    const repo = kernelRepo(["--object-format=sha256"]);
    repo.commit(EDIT);
    await repo.refuses(UNSIGNED);
    repo.amend(alice);
    await repo.accepts();
    repo.amend();
    await repo.approve(bob);
    await repo.accepts();
  });
});

describe("allowed_signers", () => {
  const key = alice.publicKey;
  test.each([
    ["a BOM, CRLF and comments", Buffer.from(`\ufeff# ${mallory.publicKey}\r\n\r\n  a ${key} my laptop\r\n`)],
    ["UTF-16", Buffer.from(`\ufeffa ${key}\r\n`, "utf16le")],
    ["tabs and options", `"a"\tNamespaces="git,file",valid-before="209901011200Z"\t${key}`],
  ])("is read with %s", (_, content) => {
    expect(parseSigners(content)).toMatchObject([{ principal: "a", publicKey: key }]);
  });

  test.each([
    [`a cert-authority ${key}`, /cert-authority/],
    [`a namespaces="git",CERT-AUTHORITY ${key}`, /cert-authority/],
    [`${key} a`, /no name/],
    [`a ${key.slice(0, -4)}`, /no valid/],
    [`a ${key.replace("ssh-ed25519", "ssh-rsa")}`, /no valid/],
    ["some words", /no valid/],
    [`a no-touch-required ${key}`, /unknown/],
    [`a valid-before="20250230" ${key}`, /not a date/],
    [`a valid-before="20200101Z",valid-before="20990101Z" ${key}`, /twice/],
    [`b valid-before="20200101Z" ${bob.publicKey}`, /same key/],
    [`\ufeff# ${key}`, /invisible/],
    [`a ${key} x\rb ${mallory.publicKey}`, /invisible character, U\+000D/],
  ])("refuses a bad line (%#)", (line, cause) => {
    expect(() => parseSigners(`${bob.line}${line}\n`)).toThrow(cause);
    expect(() => parseSigners(`${bob.line}${line}\n`)).toThrow(`${SIGNERS}:2:`);
  });

  test("a broken list on the protected branch leaves the gate unable to judge", async () => {
    const repo = repoListing(`${alice.line}oops\n`);
    repo.commit({ "a.md": "a" });
    await expect(repo.judge()).rejects.toThrow(`${SIGNERS}:2:`);
  });
});

describe("the repository's own state decides nothing", () => {
  test("replace refs and grafts", async () => {
    const repo = kernelRepo();
    const honest = repo.commit(EDIT, { key: alice });
    repo.amend();
    const head = repo.git("rev-parse", "HEAD");
    repo.git("replace", head, honest);
    repo.git("config", "core.useReplaceRefs", "true");
    await repo.refuses(UNSIGNED);
    repo.write({ ".git/info/grafts": `${repo.git("rev-parse", "main")} ${head}\n${head}\n` });
    await repo.refuses(UNSIGNED);
    await repo.accepts({ head: honest });
  });

  test("settings for signing and merging, and programs in node_modules", async () => {
    const repo = kernelRepo();
    const marker = join(tempDir(), "ran");
    repo.commit({ ...EDIT, "notes.md": "Ours.\nNotes.\n" }, { key: mallory });
    repo.on("main");
    repo.commit({ "notes.md": "Notes.\nTheirs.\n" });
    const script = `touch ${marker}; echo 'Good "git" signature'`;
    const fake = writeScript(join(repo.dir, "node_modules/.bin/ssh-keygen"), script);
    writeScript(join(repo.dir, "node_modules/.bin/git"), script);
    repo.write({ ".gitattributes": "* merge=mine\n", signers: mallory.line });
    for (const name of ["gpg.ssh.program", "merge.mine.driver", "core.fsmonitor"])
      repo.git("config", name, fake);
    repo.git("config", "gpg.ssh.allowedSignersFile", "signers");
    vi.stubEnv("PATH", join(repo.dir, "node_modules/.bin") + delimiter + process.env.PATH);
    await repo.refuses(UNSIGNED, { head: "work" });
    expect(existsSync(marker)).toBe(false);
  });

  test("a shallow clone is judged only while it holds the range", async () => {
    const origin = kernelRepo();
    origin.commit({ "a.md": "a" });
    origin.git("branch", "--force", "main");
    origin.commit(EDIT, { key: alice });
    const clone = (depth) => {
      const dir = tempDir();
      must("git", [
        "clone",
        "--quiet",
        "--no-single-branch",
        `--depth=${depth}`,
        `file://${origin.dir}`,
        dir,
      ]);
      return withKernelHelpers(repoAt(dir));
    };
    await expect(clone(1).judge({ base: "origin/main" })).rejects.toMatchObject({
      remedy: expect.stringContaining("git fetch --unshallow"),
    });
    await clone(2).accepts({ base: "origin/main" });
  });
});
