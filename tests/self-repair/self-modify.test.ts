import { createSelfRepair } from "fitness-gate/self-repair";
import { describe, expect, test, vi } from "vitest";
import { text } from "./furnished.js";
import { agentRepo, body } from "./support.js";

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

  test.each([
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
