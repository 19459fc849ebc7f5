import { describe, expect, test } from "vitest";
import {
  alice,
  bob,
  kernelRepo,
  mallory,
  policyWith,
  PROMPT,
  reasons,
  rewrap,
  SIGNERS,
  EDIT,
  ORIGINAL,
  UNAPPROVED,
  onMain,
} from "./support.js";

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
