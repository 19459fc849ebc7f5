import { cpSync } from "node:fs";
import { answerRequest, createSelfRepair, listRequests, showRequest } from "fitness-gate/self-repair";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { makeKey, tempDir } from "../support/index.js";
import { agentRepo } from "./support.js";

const SIGNERS = ".fitness-gate/allowed_signers";
const notes = (name = "notes.txt") => ({
  action: "submit",
  reason: "Notes",
  edits: [{ path: name, new: "one\n" }],
});
const never = () => new Promise(() => {});

/** Each call is made by a new toolkit, which knows only what is stored. */
const call = async (cwd, tool, input, options?) =>
  (await createSelfRepair({ cwd })).call(tool, input, options);
const resume = async (cwd, request, options?) =>
  (await call(cwd, "self_control", { action: "resume", request }, options)).text;

async function waiting(repo = agentRepo(), input = notes()) {
  const { text } = await call(repo.dir, "self_modify", input);
  const id = /waits as request (\w+)/.exec(text)[1];
  const answer = (answer, key = repo.key) => answerRequest({ cwd: repo.dir, id, answer, key: key.file });
  return { repo, id, cwd: repo.dir, answer, show: () => showRequest({ cwd: repo.dir, id }) };
}

test("a request waits, a person approves it from a shell, and the harness carries it out once", async () => {
  const { repo, id, cwd } = await waiting(agentRepo(), { ...notes(), reason: "Notes\n+forged\u001b[2J" });
  for (let n = 0; n < 20; n++) repo.ledger().append({ kind: "note" });
  expect(repo.ledger().latest({ kind: "alert" })).toMatchObject({ subject: "request-waiting", data: { id } });
  repo.ledger().prune({ maxEntries: 10, maxDays: 1 });
  expect((await call(cwd, "self_control", { action: "status" })).text).toMatch(
    new RegExp(`Request ${id} to land .* waits for a person[^]*Proposal on the branch proposal-\\w+: Notes`),
  );
  expect(await resume(cwd, id)).toContain("nobody to ask");
  expect((await repo.cli(["requests"])).stdout).toMatch(
    new RegExp(`^  ${id}  land  \\w{12}  waiting until .*\n$`),
  );

  const approve = ["requests", "approve", id, "--key", repo.key.file];
  expect(await repo.cli(approve)).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  expect((await repo.cli([...approve, "--yes"])).stdout).toMatch(
    /Its reason: Notes\\n\+forged\\u001b[^]*\n\+one\n[^]*is approved by owner@example.com/,
  );
  const before = repo.tip();
  expect(await resume(cwd, id)).toContain("Landed as");
  expect(repo.read("notes.txt")).toBe("one\n");
  const { request } = (await repo.cli(["requests", "show", id, "--format", "json"])).json;
  expect(request).toMatchObject({ state: "used", answeredBy: "owner@example.com", commit: repo.tip() });
  expect(await listRequests({ cwd })).toEqual([]);

  // Not even with copies of the request and its answer, once the commit is off the branch again.
  repo.git("reset", "--quiet", "--hard", before);
  const copy = repo.ledger().append(repo.ledger().latest({ kind: "question" }));
  repo.ledger().append({ ...repo.ledger().latest({ kind: "answer" }), ref: copy.id });
  expect(await resume(cwd, id)).toContain("already used");
  expect(
    (await call(cwd, "self_modify", { action: "submit", reason: "r", branch: request.commit })).isError,
  ).toBe(true);
  expect(repo.tip()).toBe(before);
});

describe("a call that waits", () => {
  async function asking(repo, options = {}) {
    const confirm = vi.fn(never);
    const result = call(repo.dir, "self_modify", notes(), { confirm, ...options });
    await vi.waitFor(() => expect(confirm).toHaveBeenCalled(), { timeout: 60_000 });
    return { result, ...confirm.mock.calls[0][0] };
  }

  test.each([
    ["approve", "Landed as"],
    ["deny", "declined (owner@example.com)"],
  ])("ends when a person signs %s, and withdraws its question", async (answer, text) => {
    const repo = agentRepo();
    const { result, id, signal } = await asking(repo);
    await answerRequest({ cwd: repo.dir, id, answer, key: repo.key.file });
    expect([(await result).text, signal.aborted]).toEqual([expect.stringContaining(text), true]);
  });

  test("ends on an abort; the request stays, and the harness can ask its own user later", async () => {
    const [repo, abort] = [agentRepo(), new AbortController()];
    const { result, id } = await asking(repo, { signal: abort.signal });
    abort.abort();
    expect((await result).isError).toBe(true);
    expect(await resume(repo.dir, id, { confirm: () => true })).toContain("Landed as");
    expect(await listRequests({ cwd: repo.dir, all: true })).toMatchObject([
      { id, state: "used", answeredBy: "harness" },
    ]);
  });

  test("ends when the request expires", async () => {
    const { result } = await asking(agentRepo({ confirm: { expirySeconds: 0.1 } }));
    expect((await result).text).toContain("has expired");
  });
});

test("an answer counts only for what was signed", async () => {
  const { repo, id, cwd, answer, show } = await waiting();
  const other = await waiting(repo, notes("other.txt"));
  const [before, ledger] = [repo.tip(), repo.ledger()];
  const entryOf = (kind, subject) => ledger.latest({ kind, subject });

  // A key that only the working tree lists, and entries that merely say yes.
  const stranger = makeKey("stranger@example.com");
  repo.write({ [SIGNERS]: repo.key.line + stranger.line });
  await expect(answer("approve", stranger)).rejects.toThrow("unknown key");
  repo.git("checkout", "--", SIGNERS);
  const ref = entryOf("question", other.id).id;
  ledger.append({ kind: "answer", subject: other.id, ref, status: "approve", actor: "owner@example.com" });
  ledger.append({ kind: "question", subject: "0123456789ab", data: { action: "land", commit: "--help" } });

  // Another request's signature, and this one's in a copy of the repository.
  await answer("approve");
  ledger.append({ ...entryOf("answer", id), subject: other.id, ref });
  expect(await resume(cwd, other.id)).toContain("does not match its content");
  const clone = tempDir();
  cpSync(cwd, clone, { recursive: true });
  expect(await resume(clone, id)).toContain("does not match its content");
  expect(await listRequests({ cwd })).toMatchObject([{ state: "approved" }, { state: "waiting" }]);

  // After the expiry.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse((await show()).expiresAt) });
  onTestFinished(() => void vi.useRealTimers());
  expect(await resume(cwd, id)).toContain("has expired");
  vi.useRealTimers();

  // An approval that is taken back, and an entry that says that the harness has confirmed.
  await answer("deny");
  expect(await resume(cwd, id, { confirm: () => true })).toContain("declined");
  await expect(answer("approve")).rejects.toThrow("is denied");
  ledger.append({ kind: "confirmation", ref, subject: "land", status: "confirmed" });
  expect(await resume(cwd, other.id)).toContain("already used");
  expect(repo.tip()).toBe(before);
});

test.each([
  ["revoked", () => makeKey("next@example.com").line, "unknown key"],
  ["expired", (key) => `${key.principal} valid-before="20200101Z" ${key.publicKey}\n`, "expired on"],
  [
    "limited to commits",
    (key) => `${key.principal} namespaces="git" ${key.publicKey}\n`,
    "fitness-gate-request",
  ],
])("an approval lapses once its key is %s", async (_, line, cause) => {
  const { repo, id, cwd, answer } = await waiting();
  await answer("approve");
  repo.commit({ [SIGNERS]: line(repo.key) }, { key: repo.key });
  expect(await resume(cwd, id)).toContain(cause);
});

test.each([
  ["denied", ({ answer }) => answer("deny"), "declined"],
  [
    "past its expiry",
    async ({ show }) => vi.useFakeTimers({ toFake: ["Date"], now: Date.parse((await show()).expiresAt) }),
    "has expired",
  ],
])("an approval that is %s while the landing waits its turn lands nothing", async (_, lapse, cause) => {
  const request = await waiting();
  const { repo, id, cwd } = request;
  await request.answer("approve");
  onTestFinished(() => void vi.useRealTimers());
  // The branch moves during the first judgement, so the landing judges again after it has read the approval.
  const steps = [() => repo.commit({ "other.txt": "other\n" }), () => lapse(request)];
  const checks = [{ name: "own", run: async () => (await steps.shift()?.(), []) }];
  const toolkit = await createSelfRepair({ cwd, checks });
  expect((await toolkit.call("self_control", { action: "resume", request: id })).text).toContain(cause);
  expect([steps, repo.git("ls-tree", "main", "notes.txt")]).toEqual([[], ""]);
});
