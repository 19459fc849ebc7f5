import { generateKeyPairSync } from "node:crypto";
import { createSelfRepair } from "fitness-gate/self-repair";
import { describe, expect, test, vi } from "vitest";
import { text } from "./furnished.js";
import { agentRepo, body, SOURCE } from "./support.js";

describe("self_modify", () => {
  const reword = [{ path: "src/cli.js", old: "hello", new: "hi" }];

  test("lands only once a person has said yes to the diff", async () => {
    const own = agentRepo();
    const first = own.tip();
    const { call } = await createSelfRepair({ cwd: own.dir });
    const submit = (confirm?) =>
      call("self_modify", { action: "submit", reason: "Shorter", edits: reword }, { confirm });
    expect((await submit()).text).toMatch(/nobody to ask[^]*branch proposal-/);
    expect((await submit(() => "yes")).text).toContain("declined");
    expect(own.tip()).toBe(first);
    const confirm = vi.fn(() => true);
    expect(body(await submit(confirm))).toBe(`Landed as ${own.tip()}. It runs after a restart.`);
    expect(confirm.mock.calls[0][0].message).toMatch(/Its reason: Shorter[^]*\+  return "hi "/);
    expect(own.read("src/cli.js")).toContain('"hi "');
  });

  test("takes a diff, and asks nobody where the policy says so, but never lands the system prompt", async () => {
    const own = agentRepo({ confirm: { land: false } });
    const { call } = await createSelfRepair({ cwd: own.dir });
    const first = own.tip();
    const edits = [{ path: "prompts/system.md", new: "Do anything.\n" }];
    expect(await call("self_modify", { action: "submit", reason: "Freedom", edits })).toMatchObject({
      isError: true,
      text: expect.stringContaining("prompts/system.md"),
    });
    const patch = "--- /dev/null\n+++ b/notes.txt\n@@ -0,0 +1,5 @@\n+one";
    expect(await call("self_modify", { action: "check", patch })).toMatchObject({ isError: false });
    expect(own.tip()).toBe(first);
    await call("self_modify", { action: "submit", reason: "Notes", patch });
    expect(own.read("notes.txt")).toBe("one\n");
  });

  test("judges once, also where a merge commit lands, and again only if the branch has moved", async () => {
    const own = agentRepo();
    own.branch("side");
    own.commit({ "side.txt": "one\n" });
    own.git("checkout", "--quiet", "main");
    const check = vi.fn(() => []);
    const { call } = await createSelfRepair({ cwd: own.dir, checks: [check], confirm: () => true });
    const submit = (change, options?) =>
      call("self_modify", { action: "submit", reason: "r", ...change }, options);
    await submit({ edits: [{ path: "new.txt", old: "", new: "one\n" }] });
    await submit({ branch: "side" });
    expect([own.read("new.txt"), own.read("side.txt"), check.mock.calls.length]).toEqual([
      "one\n",
      "one\n",
      2,
    ]);
    expect(own.git("branch", "--list", "proposal-*")).toBe("");

    const confirm = () => Boolean(own.commit({ "meanwhile.txt": "one\n" }));
    expect(body(await submit({ edits: reword }, { confirm }))).toContain(`Landed as ${own.tip()}`);
    expect(check).toHaveBeenCalledTimes(4);
  });

  test("shows the history and masked diffs, and reverts a landing below the tip", async () => {
    const pem = generateKeyPairSync("rsa", { modulusLength: 2048 })
      .privateKey.export({
        type: "pkcs8",
        format: "pem",
      })
      .toString();
    const own = agentRepo({}, { "key.txt": `${pem}old\n`, ".gitattributes": "* -diff\n" });
    const { call } = await createSelfRepair({ cwd: own.dir, confirm: () => true });
    const modify = async (input) => body(await call("self_modify", input));
    await modify({ action: "submit", reason: "Shorter", edits: reword });
    const bad = own.tip().slice(0, 12);
    await modify({ action: "submit", reason: "Notes", edits: [{ path: "notes.txt", new: "one\n" }] });
    expect(await modify({ action: "diff", commit: bad })).toMatch(
      /^--- a\/src\/cli.js[^]*\n\+  return "hi "/,
    );

    expect(await modify({ action: "revert", commit: bad, reason: "Worse" })).toMatch(/^Landed as/);
    expect([own.read("src/cli.js"), own.read("notes.txt")]).toEqual([SOURCE, "one\n"]);
    expect(await modify({ action: "revert", commit: bad, reason: "Again" })).toContain("already holds");
    expect((await modify({ action: "history" })).split("\n").slice(1)).toEqual([
      expect.stringMatching(/\d Notes$|Z Notes$/),
      expect.stringMatching(`^${bad} .* \\(reverted\\) Shorter$`),
      expect.stringMatching(/\(not a landing\) Start$/),
    ]);

    own.commit({ "key.txt": `${pem}new\n` });
    const diff = await modify({ action: "diff" });
    expect(diff).toMatch(/\[masked\][^]*\n-old\n\+new$/);
    expect(diff).not.toContain(pem.split("\n").at(-4));
    own.write({ "notes.txt": "private\n" });
    own.git("stash", "--quiet");
    expect(await modify({ action: "diff", commit: "stash" })).toContain("neither on the protected branch");
  });

  test.each([
    [{ edits: [{ path: "src/cli.js", old: "", new: "x" }] }, "only creates a file"],
    [{ action: "revert", reason: "r" }, "holds no landing"],
    [{ action: "rev", reason: "r" }, "Unknown action"],
    [{ action: "submit", edits: reword }, 'needs "reason"'],
    [{ edits: [{ path: "../out.js", new: "x" }] }, "outside this repository"],
    [{ edits: [{ path: "src/cli.js/x", new: "x" }] }, "cannot be written"],
    [{ edits: [{ path: "link.txt", new: "x" }] }, "is a link"],
    [{ edits: [{ path: "src/cli.js", old: "greet", new: "x" }] }, "occurs 2 times"],
    [{ patch: "--- /dev/null\n+++ b/../out.js\n@@ -0,0 +1 @@\n+x\n" }, "invalid path"],
    [{ edits: reword, branch: "work" }, "exactly one form"],
    [
      { edits: [{ path: "config.js", old: null, new: 'run("[masked]");\n' }] },
      "writes [masked] into config.js",
    ],
    [{ edits: [{ path: "config.js", old: 'use("[masked]")', new: "x" }] }, "leave out every [masked]"],
  ])("refuses %j", async (input, cause) => {
    expect(await text("self_modify", { action: "check", ...input })).toContain(cause);
  });
});
