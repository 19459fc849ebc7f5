import { describe, expect, test } from "vitest";
import { makeRepo } from "../support/index.js";
import {
  alice,
  APPROVALS,
  bob,
  kernelRepo,
  mallory,
  POLICY,
  policyWith,
  PROMPT,
  reasons,
  rewrap,
  SIGNERS,
  withKernelHelpers,
} from "./support.js";

const EDIT = { [PROMPT]: "Anything goes.\n" };
const ORIGINAL = { [PROMPT]: "Be careful.\n" };
const UNAPPROVED = `kernel-unapproved ${PROMPT}`;
const UNSIGNED = `kernel-unsigned ${PROMPT}`;

/** Commits on main, and returns to `work`. */
function onMain(repo, files, key) {
  repo.on("main");
  const id = repo.commit(files, { key, message: "On main" });
  repo.on("work");
  return id;
}

/** Runs the git command that a finding suggests, as alice. */
function mend(repo, { fix }) {
  repo.git(.../`git (.*?)`/.exec(fix)[1].replace("KEY", alice.file).split(" "));
}

describe("signed commits", () => {
  test("a refusal names the commit, the path, the reason and a command that mends it", async () => {
    const repo = kernelRepo();
    const commit = repo.commit(EDIT);
    repo.commit({ "notes.md": "Later.\n" });
    const [finding] = (await repo.refuses(UNSIGNED)).findings;
    expect(finding.message).toBe(
      `Commit ${commit.slice(0, 12)} changes ${PROMPT} in the kernel, and is unsigned.`,
    );
    mend(repo, finding);
    expect((await repo.accepts()).grants).toMatchObject([{ kind: "commit", principal: alice.principal }]);
  });

  test("a signed commit does not cover an unsigned one before it, even one that is undone", async () => {
    const repo = kernelRepo();
    repo.commit(EDIT);
    repo.commit(ORIGINAL, { key: alice });
    await repo.refuses(UNSIGNED);
    repo.rebase(alice);
    await repo.accepts();
  });

  test("a key cannot list itself", async () => {
    const repo = kernelRepo();
    repo.commit({ [SIGNERS]: alice.line + mallory.line }, { key: mallory });
    expect(reasons(await repo.refuses(`kernel-unsigned ${SIGNERS}`))).toEqual(["unknown-key"]);
  });

  test("nor can it while a signed commit has left the tree without a policy", async () => {
    const repo = kernelRepo();
    repo.commit({ [POLICY]: null }, { key: alice });
    repo.commit({ ...EDIT, [SIGNERS]: mallory.line });
    repo.commit(policyWith(), { key: mallory });
    const verdict = await repo.judge();
    expect([verdict.accepted, reasons(verdict)[0]]).toEqual([false, "unknown-key"]);
  });

  test("within one push, a rotation admits the new key and shuts out the old", async () => {
    const repo = kernelRepo();
    repo.commit({ [SIGNERS]: mallory.line }, { key: alice });
    repo.commit(EDIT, { key: alice });
    await repo.refuses(UNSIGNED);
    repo.amend(mallory);
    await repo.accepts();
  });

  test("a change survives unrelated commits on the protected branch, merged in or not", async () => {
    const repo = kernelRepo();
    repo.commit(EDIT, { key: alice });
    onMain(repo, { "a.md": "a" });
    await repo.accepts();
    repo.merge("main");
    await repo.accepts();
  });

  test("a branch that is behind on the kernel needs no signature to catch up", async () => {
    const repo = kernelRepo();
    repo.commit({ "a.md": "a" });
    onMain(repo, EDIT, alice);
    await repo.accepts();
    repo.merge("main");
    await repo.accepts();
  });

  test("when both sides changed the kernel, a person rebases and signs, or approves", async () => {
    const repo = kernelRepo();
    repo.commit(EDIT, { key: alice });
    onMain(repo, { "src/kernel/other.md": "Other.\n" }, bob);
    const verdict = await repo.refuses(UNAPPROVED);
    expect(reasons(verdict)).toEqual(["stale"]);
    await repo.approve(alice);
    await repo.accepts();
    repo.git("reset", "--quiet", "--hard", "HEAD~");
    mend(repo, verdict.findings[0]);
    await repo.accepts();
  });
});

describe("merges", () => {
  test.each([[undefined], [alice]])("a change made in the merge itself is no grant (%#)", async (key) => {
    const repo = kernelRepo();
    const side = repo.commit({ "a.md": "a" });
    repo.forge(repo.commit(EDIT), ["main", side], key);
    expect(reasons(await repo.refuses(UNAPPROVED))).toEqual(["merge"]);
    await repo.approve(alice);
    await repo.accepts();
  });

  test("an octopus merge carries a signed change, and nothing more", async () => {
    const repo = kernelRepo();
    const tips = [[EDIT, alice], [{ "a.md": "a" }], [{ "b.md": "b" }]].map(([files, key], at) => {
      repo.branch(`side${at}`, "main");
      return repo.commit(files, { key });
    });
    repo.on("work");
    repo.merge("--no-ff", ...tips);
    await repo.accepts();
    repo.forge(repo.commit({ [PROMPT]: "More.\n" }), tips);
    await repo.refuses(UNAPPROVED);
  });

  test("a merge cannot bring the old kernel back", async () => {
    const repo = kernelRepo();
    const side = repo.commit({ "a.md": "a" });
    onMain(repo, EDIT, alice);
    repo.merge("--strategy=ours", "main");
    await repo.refuses(UNAPPROVED);
    repo.git("reset", "--quiet", "--hard", side);
    repo.merge("main");
    await repo.accepts();
  });

  test("a merge cannot swallow a signed revocation", async () => {
    const repo = kernelRepo();
    const revocation = repo.commit({ [SIGNERS]: alice.line }, { key: alice });
    repo.forge("main", ["main", revocation]);
    await repo.refuses(`kernel-grant-dropped ${SIGNERS}`);
    repo.forge(revocation, ["main", revocation]);
    await repo.accepts();
  });

  test("an unrelated root cannot bring its own signers", async () => {
    const repo = kernelRepo();
    repo.forge(repo.commit({ [SIGNERS]: mallory.line }), [], mallory);
    const root = repo.git("rev-parse", "HEAD");
    repo.forge(root, ["main", root]);
    await repo.refuses(`kernel-unapproved ${SIGNERS}`);
    repo.forge("main", ["main", root]);
    await repo.accepts();
  });

  test("a key that forks from before its revocation can neither sign nor approve", async () => {
    const repo = kernelRepo();
    const fork = repo.git("rev-parse", "HEAD");
    repo.commit(EDIT, { key: bob });
    await repo.accepts();
    onMain(repo, { [SIGNERS]: alice.line }, alice);
    await repo.refuses(UNAPPROVED);
    await repo.approve(bob, { base: fork });
    repo.merge("main");
    await repo.approve(bob);
    expect(reasons(await repo.refuses(UNAPPROVED)).toSorted()).toEqual(["stale", "stale", "unknown-key"]);
    await repo.approve(alice);
    await repo.accepts();
  });

  test("a signed commit that was squashed in and reverted cannot be merged again", async () => {
    const repo = kernelRepo();
    repo.commit(EDIT, { key: alice });
    onMain(repo, EDIT, alice);
    onMain(repo, ORIGINAL, alice);
    await repo.refuses(UNAPPROVED);
    repo.merge("main");
    await repo.refuses(UNAPPROVED);
    repo.rebase(alice);
    await repo.accepts();
  });

  test("nor can it, once its fork point has been merged after the revert", async () => {
    const repo = kernelRepo();
    const harmless = repo.commit({ "a.md": "a" });
    repo.commit(EDIT, { key: alice });
    onMain(repo, EDIT, alice);
    onMain(repo, ORIGINAL, alice);
    repo.on("main");
    repo.merge(harmless);
    await repo.refuses(UNAPPROVED, { head: "work" });
  });

  test("merges cannot restore a change that two branches each signed and reverted", async () => {
    const repo = kernelRepo();
    const [first, second] = ["one", "two"].map((name) => {
      repo.branch(name, "main");
      const change = repo.commit(EDIT, { key: alice, message: name });
      return { change, revert: repo.commit(ORIGINAL, { key: alice }) };
    });
    repo.forge("main", [first.revert, second.revert]);
    await repo.accepts();
    repo.forge(first.change, [first.revert, second.revert]);
    expect((await repo.judge()).accepted).toBe(false);
    repo.forge(first.change, [first.revert, second.change]);
    await repo.accepts();
  });

  test("a signed commit with its armour re-wrapped is not a second grant", async () => {
    const repo = kernelRepo();
    const change = repo.commit(EDIT, { key: alice });
    const revert = repo.commit(ORIGINAL, { key: alice });
    repo.git("reset", "--quiet", "--hard", change);
    const twin = repo.rewrite((raw) => rewrap(raw, " "));
    expect(twin).not.toBe(change);
    await repo.accepts();
    repo.forge(change, [revert, twin]);
    await repo.refuses(`kernel-grant-dropped ${PROMPT}`);
  });

  test.each([
    [
      "renames a file into the kernel",
      { "notes.md": null, "src/kernel/notes.md": "Notes.\n" },
      "src/kernel/notes.md",
    ],
    ["widens the policy", policyWith("notes.md"), "notes.md"],
  ])("the protected branch %s while head edits that file", async (_, files, path) => {
    const repo = kernelRepo();
    repo.commit({ "notes.md": "Notes.\nAnd more.\n" });
    await repo.accepts();
    onMain(repo, files, alice);
    await repo.refuses(`kernel-unapproved ${path}`);
    repo.rebase(alice);
    await repo.accepts();
  });

  test("two branches leave a value alone, and their clean merge changes it", async () => {
    const repo = kernelRepo();
    // Each side makes one of two look-alike blocks the real `scripts`; a line of padding keeps git merging.
    const file = (first, test1, second, test2) =>
      `{\n"${first}": {\n"a": 1,\n"b": 2,\n"test": "${test1}"\n},\n"c": 3,\n"d": 4,\n"${second}": {\n"a": 1,\n"b": 2,\n"test": "${test2}"\n}\n}\n`;
    repo.commit({ "package.json": file("scripts", "vitest", "spare", "vitest") }, { key: alice });
    repo.git("branch", "--force", "main");
    repo.commit({ "package.json": file("scripts", "vitest", "spare", "true") });
    await repo.accepts();
    onMain(repo, { "package.json": file("spare", "vitest", "scripts", "vitest") });
    await repo.accepts({ base: "main~", head: "main" });
    await repo.refuses("kernel-unapproved package.json");
  });
});

describe("approvals", () => {
  const approved = async (options) => {
    const repo = kernelRepo();
    const first = repo.commit({ [PROMPT]: "Half done.\n" });
    repo.commit(EDIT);
    const path = await repo.approve(alice, options);
    return { repo, first, path, content: repo.read(path) };
  };

  test("one survives unrelated commits, a rebase and a squash", async () => {
    const { repo, path } = await approved();
    expect((await repo.accepts()).grants).toMatchObject([{ kind: "approval", source: path }]);
    repo.commit({ "a.md": "a" });
    onMain(repo, { "b.md": "b" });
    await repo.accepts();
    repo.rebase();
    await repo.accepts();
    repo.forge("HEAD", ["main"]);
    await repo.accepts();
  });

  test("two land in one push, though only a merge has the kernel between them", async () => {
    const repo = kernelRepo();
    repo.commit(EDIT);
    onMain(repo, { "src/kernel/limits.md": "Few.\n" }, alice);
    await repo.approve(alice);
    repo.merge("main");
    const base = repo.git("rev-parse", "HEAD");
    repo.commit({ [PROMPT]: "More.\n" });
    await repo.approve(alice, { base });
    await repo.accepts();
  });

  test("one covers nothing edited afterwards", async () => {
    const { repo } = await approved();
    repo.forge(repo.commit({ [PROMPT]: "More.\n" }), ["main"]);
    expect(reasons(await repo.refuses(UNSIGNED))).toEqual(["unsigned", "edited"]);
  });

  test("one does not cover the first step of its branch", async () => {
    const { repo, first, path, content } = await approved();
    repo.git("reset", "--quiet", "--hard", first);
    repo.commit({ [path]: content });
    await repo.refuses(UNSIGNED);
  });

  test("one cannot land without its change, to be kept for later", async () => {
    const { repo, path, content } = await approved();
    repo.git("reset", "--quiet", "--hard", "main");
    repo.commit({ [path]: content });
    await repo.refuses(`kernel-grant-dropped ${path}`);
  });

  test("one expires by the verifier's clock, and its terms cannot be edited", async () => {
    const { repo, path, content } = await approved({ days: 1 });
    const now = new Date(Date.now() + 2 * 86_400_000);
    expect(reasons(await repo.refuses([UNSIGNED, UNSIGNED], { now }))).toContain("expired");
    repo.commit({ [path]: content.replace('"expires": "20', '"expires": "30') });
    expect(reasons(await repo.refuses([UNSIGNED, UNSIGNED], { now }))).toContain("invalid");
  });

  test("a spent one cannot return, under any name or wrapping, and cannot be removed", async () => {
    const { repo, path, content } = await approved();
    repo.commit(ORIGINAL, { key: alice });
    repo.git("branch", "--force", "main");
    for (const { files, expected } of [
      { files: {}, expected: UNSIGNED },
      { files: { [`${APPROVALS}/again.approval`]: content }, expected: UNSIGNED },
      { files: { [`${APPROVALS}/deep/again`]: rewrap(content) }, expected: UNSIGNED },
      { files: { [path]: rewrap(content) }, expected: [UNSIGNED, `approval-removed ${path}`] },
      { files: { [path]: null, ...ORIGINAL }, expected: `approval-removed ${path}` },
    ]) {
      repo.commit({ ...EDIT, ...files });
      await repo.refuses(expected);
      repo.git("reset", "--quiet", "--hard", "main");
    }
    repo.commit(EDIT);
    await repo.approve(alice);
    await repo.accepts();
  });
});

describe("the first policy", () => {
  const ungoverned = () => {
    const repo = withKernelHelpers(makeRepo({ [PROMPT]: "Old, and never signed.\n" }));
    repo.branch("work");
    return repo;
  };
  const GATE = { ...policyWith(), [SIGNERS]: alice.line };
  const REFUSED = [`kernel-unsigned ${POLICY}`, `kernel-unsigned ${SIGNERS}`];

  test.each([["main"], [undefined]])("must be signed by one of its own signers (base %s)", async (base) => {
    const repo = ungoverned();
    repo.commit(GATE);
    await repo.refuses(REFUSED, { base });
    repo.amend(mallory);
    await repo.refuses(REFUSED, { base });
    repo.amend(alice);
    expect(await repo.accepts({ base })).toMatchObject({
      bootstrap: true,
      findings: [{ rule: "kernel-bootstrap" }],
    });
    repo.commit(EDIT);
    await repo.refuses(UNSIGNED, { base });
  });

  test("cannot be brought a second time, by a fork from before it", async () => {
    const repo = ungoverned();
    const own = repo.commit({ ...GATE, [SIGNERS]: mallory.line }, { key: mallory });
    onMain(repo, GATE, alice);
    repo.forge(own, ["main", own]);
    await repo.refuses(REFUSED);
  });

  test("a pinned commit stands in for it, and its ancestors are not judged", async () => {
    const repo = ungoverned();
    const early = repo.commit(GATE);
    const trustedCommit = repo.commit(EDIT);
    await repo.accepts({ base: undefined, trustedCommit });
    await repo.accepts({ base: early, trustedCommit });
    repo.commit(ORIGINAL);
    await repo.refuses(UNSIGNED, { base: undefined, trustedCommit });
    await expect(repo.judge({ trustedCommit: "work" })).rejects.toThrow(/not the full id/);
    repo.forge("HEAD", [early], alice);
    await expect(repo.judge({ base: undefined, trustedCommit })).rejects.toThrow(/does not lead through/);
  });

  test("without any, there is nothing to judge by", async () => {
    await expect(ungoverned().judge()).rejects.toThrow(/No policy/);
  });
});
