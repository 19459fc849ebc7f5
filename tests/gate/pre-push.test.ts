import { expect, test } from "vitest";
import { makeRepo, must } from "../support/index.js";
import { app, HARMLESS, ORPHAN, withRemote } from "./support.js";

const PROMPT = { "prompts/system.md": "Be bold.\n" };

test("the remote ref decides, and a side branch's old tip is no base", async () => {
  const repo = withRemote(app());
  const main = repo.remoteTip();
  repo.commit(ORPHAN);
  expect(await repo.push("work:main")).toMatchObject({
    accepted: false,
    output: expect.stringMatching(/orphan \(reject\)/),
  });
  await repo.push("--no-verify", "work");
  repo.commit(HARMLESS);
  expect((await repo.push("work")).accepted).toBe(false);
  expect(repo.remoteTip()).toBe(main);
});

test("a proposal that only awaits a person reaches a side branch, and not main", async () => {
  const repo = withRemote(app());
  const head = repo.commit(PROMPT);
  expect(await repo.push("work")).toMatchObject({
    accepted: true,
    output: expect.stringMatching(/until a person has approved/),
  });
  expect(repo.remoteTip("work")).toBe(head);
  expect((await repo.push("work:main")).accepted).toBe(false);
});

test("a conflict reaches a side branch", async () => {
  const repo = withRemote(app());
  repo.commit({ "NOTES.md": "Ours.\n" });
  repo.git("checkout", "--quiet", "main");
  repo.commit({ "NOTES.md": "Theirs.\n" });
  expect(await repo.push("main", "work")).toMatchObject({ accepted: true });
  repo.git("checkout", "--quiet", "work");
  repo.commit({ "NOTES.md": "Ours, again.\n" });
  expect(await repo.push("work")).toMatchObject({
    accepted: true,
    output: expect.stringMatching(/merge-conflict/),
  });
});

test("the protected branch is neither rewritten nor deleted", async () => {
  const repo = withRemote(app());
  const tip = repo.commit(HARMLESS);
  expect((await repo.push("work:main")).accepted).toBe(true);
  for (const args of [["--force", "work~1:main"], [":main"]]) {
    expect(await repo.push(...args)).toMatchObject({
      accepted: false,
      output: expect.stringMatching(/branch-rewritten/),
    });
  }
  expect(repo.remoteTip()).toBe(tip);
});

test("a forced push over a tip that this clone has never seen is refused", async () => {
  const repo = withRemote(app());
  const unseen = must("git", ["commit-tree", "-p", "main", "-m", "Theirs", "main^{tree}"], {
    cwd: repo.remote,
  });
  must("git", ["update-ref", "refs/heads/main", unseen], { cwd: repo.remote });
  repo.commit(HARMLESS);
  expect(await repo.push("--force", "work:main")).toMatchObject({
    accepted: false,
    output: expect.stringMatching(/git pull/),
  });
});

test("a patch cannot unprotect the branch by naming another", async () => {
  const repo = withRemote(app());
  repo.commit({ ".fitness-gate/policy.json": { version: 1, branch: "elsewhere" } });
  expect((await repo.push("work:main")).accepted).toBe(false);
});

test("the first push to an empty remote needs a signed policy", async () => {
  const signed = withRemote(app(), { empty: true });
  expect(await signed.push("main")).toMatchObject({
    accepted: true,
    output: expect.stringMatching(/first policy/),
  });
  signed.git("commit", "--quiet", "--amend", "--no-edit");
  const unsigned = makeRepo();
  unsigned.git("pull", "--quiet", signed.dir, "work");
  expect((await withRemote(unsigned, { empty: true }).push("main")).accepted).toBe(false);
});

test("tags are judged by their commit; blobs, deletions and unrelated history pass", async () => {
  const repo = withRemote(app());
  repo.git("tag", "--annotate", "--message", "Old", "old", "main");
  repo.git("tag", "blob", "main:package.json");
  repo.git("branch", "pages", repo.git("commit-tree", "-m", "Pages", "main:prompts"));
  expect((await repo.push("old", "blob", "pages")).accepted).toBe(true);
  expect((await repo.push(":pages")).accepted).toBe(true);
  repo.commit(ORPHAN);
  repo.git("tag", "--annotate", "--message", "New", "new");
  expect((await repo.push("new")).accepted).toBe(false);
});

test("empty input is an up-to-date push, and other input is an error", async () => {
  const repo = app();
  expect((await repo.cli(["hook", "pre-push"], { input: "" })).status).toBe(0);
  expect((await repo.cli(["hook", "pre-push"], { input: "nonsense\n" })).status).toBe(2);
});

test("a checked-out branch without a policy does not keep another from being pushed", async () => {
  const repo = withRemote(app(), { empty: true });
  repo.git("checkout", "--quiet", repo.git("commit-tree", "-m", "Other", "main:prompts"));
  expect((await repo.push("main")).accepted).toBe(true);
});
