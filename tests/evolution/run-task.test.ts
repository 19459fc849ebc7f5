import { reflect, runTask, trackCall } from "fitness-gate/evolution";
import { createSelfRepair } from "fitness-gate/self-repair";
import { expect, test } from "vitest";
import { project } from "./support.js";

const KEY = `ghp_${"a1B2".repeat(9)}`;
const tasksOf = (repo) => repo.ledger.list({ kind: "task" }).map(({ data }) => [data.success, data.rounds]);

test("runTask sends a bad reply back, and records one task with all of its rounds", async () => {
  const repo = project();
  const { filterReply, wrap } = await createSelfRepair({ cwd: repo.dir });
  const price = wrap("price", (item, currency = "EUR") => [item, 3, currency].join(" "));
  const options = { ...repo.options, input: "The price of 2 teas?", user: "ann", filterReply };
  const result = await runTask(options, async (message, turn) =>
    message === options.input ? "2 teas cost $9." : { text: (await price("tea", turn)).text, rounds: 2 },
  );
  expect(result).toMatchObject({
    outcome: "corrected",
    text: expect.stringMatching(/^tea 3 EUR\n\[source/),
  });
  expect(repo.ledger.list({ kind: "task" })).toMatchObject([
    { task: result.task, data: { user: "ann", chain: ["price"], success: true, rounds: 3 } },
  ]);

  // A model's summary is in the context, and is no source.
  await reflect({ ...repo.options, model: () => '{"summary": "Tea costs $77."}' });
  const repeated = await runTask(options, (message) => (message === options.input ? "Tea costs $77." : ""));
  expect(repeated.context.text).toContain("$77");
  expect(repeated).toMatchObject({ outcome: "marked", success: false, notices: ["The retry gave no text."] });
});

test("a task fails with its last call, an empty reply or an error, unless the harness knows better", async () => {
  const repo = project();
  const run = (ask, options?) => runTask({ ...repo.options, input: "The price?", ...options }, ask);
  const fail = ({ task }) => trackCall({ ...repo.options, tool: "price", task }, () => new Error("closed"));
  await run((_, turn) => fail(turn).then(() => "It failed."));
  await run((_, turn) => fail(turn).then(() => ({ text: "We are closed.", success: true })));
  await run(() => "");
  await expect(run(() => Promise.reject(new Error("offline")))).rejects.toThrow("offline");
  await expect(run(() => ({}))).rejects.toThrow("gave no text");
  await expect(run(() => "Hello", { user: 7 })).rejects.toThrow("not a name");
  expect(tasksOf(repo).map(([success]) => success)).toEqual([false, true, false, false, false]);
});

test("a retry that fails shows no credential, and one that hangs ends with the signal", async () => {
  const repo = project();
  const { filterReply } = await createSelfRepair({ cwd: repo.dir });
  const { notices } = await filterReply("$5", { retry: () => Promise.reject(new Error(`Bad key ${KEY}`)) });
  expect(notices).toEqual(["The retry failed (Error: Bad key [masked])."]);

  const controller = new AbortController();
  const hang = () => new Promise(() => controller.abort(new Error("cancelled")));
  const options = { ...repo.options, input: "Tea?", filterReply, signal: controller.signal };
  await expect(runTask(options, (message) => (message === "Tea?" ? "$5" : hang()))).rejects.toThrow(
    "cancelled",
  );
  expect(tasksOf(repo)).toEqual([]);
});
