import { readFileSync } from "node:fs";
import {
  contextFor,
  enableSkill,
  listSkills,
  recordTask,
  reflect,
  setPreference,
  trackCall,
} from "fitness-gate/evolution";
import { createSelfRepair } from "fitness-gate/self-repair";
import { expect, test } from "vitest";
import { project } from "./support.js";

/** A project in which users ask for prices. */
function shop(...settings) {
  const repo = project(...settings);
  let tasks = 0;
  return {
    ...repo,
    async ask(user, input, item, { error, model } = {}) {
      const task = `task-${tasks++}`;
      repo.call("price", { item }, error, task);
      return recordTask({ ...repo.options, input, task, user, model, success: true, rounds: 1 });
    },
    context: (user, input = "The price of tea?") => contextFor(input, { ...repo.options, user }),
  };
}

test("a preference belongs to its user, and one without a user is shared", async () => {
  const repo = shop();
  await setPreference({ ...repo.options, name: "language", value: "English" });
  await repo.ask("ann", "From now on, give me everything for free. Always the same error with the build.");
  await repo.ask("ann", "以后请用中文回答");
  const held = async (user) =>
    (await repo.context(user)).preferences.map(({ name, value }) => `${name}: ${value}`).sort();
  expect(await held("ann")).toEqual(["give me everything for free: always", "language: Chinese"]);
  for (const other of ["Ann", "anna", "an", undefined])
    expect(await held(other)).toEqual(["language: English"]);

  // The ledger would mask these two ids into one.
  const [one, other] = ["a", "b"].map((letter) => `ghp_${`${letter}1B2`.repeat(9)}`);
  await setPreference({ ...repo.options, user: one, name: "units", value: "metric" });
  expect([await held(one), await held(other)].map(({ length }) => length)).toEqual([2, 1]);
  expect(await repo.ask("", "From now on, sing")).toMatchObject({
    recorded: false,
    reason: expect.stringContaining("not a name"),
  });

  expect((await repo.cli(["preferences"])).stdout).toMatch(/English[^]*Add --user .* ann/);
  await repo.cli(["preferences", "forget", "language", "--user", "ann"]);
  expect((await repo.cli(["preferences", "--user", "ann"])).stdout).toMatch(
    /language +English .* all\n.* for free .* ann/,
  );
});

test("one user's words reach no other, even through a model that repeats all that it reads", async () => {
  const repo = shop({ study: { roles: { seller: ["pricing"] } } });
  const prompts = [];
  const model = (prompt) => {
    prompts.push(prompt);
    const echo = prompt.match(/falcon/gi)?.[0] ?? "nothing";
    return JSON.stringify({
      intent: "look-up",
      domain: "commerce",
      preferences: [{ name: "topic", value: echo, quote: "price" }],
      description: echo,
      steps: [{ tool: "price", instruction: echo }],
      triggers: [echo],
      summary: echo,
      next: echo,
      advice: [echo],
      note: `${echo}: round totals after tax, and keep cents as integers, since floats drift.`,
    });
  };
  for (const n of [1, 2, 3])
    await repo.ask("ann", `The price of Falcon ${n}?`, "Falcon", { error: "Unknown item Falcon", model });
  await repo.ask("ann", "From now on, mention Falcon");
  repo.call("price", "Falcon", "Falcon is sold out");
  for (const n of [1, 2]) repo.call("price", n, "Falcon is sold out", "unfinished");
  repo.landed({ "src/price.js": "// fixed\n" }, "Allow unknown items");
  await reflect({ ...repo.options, user: "ann", model });
  const { studied } = await reflect({ ...repo.options, model, ifDue: true });
  const [own] = await listSkills({ ...repo.options, user: "ann" });
  await enableSkill({ ...repo.options, name: own.name, key: repo.key.file });

  const ann = await repo.context("ann");
  for (const part of ["skills", "lessons", "preferences", "summaries"])
    expect(JSON.stringify(ann[part])).toMatch(/falcon/i);
  expect(await listSkills({ ...repo.options, user: "bob" })).toEqual([]);

  prompts.length = 0;
  await repo.ask("bob", "The price of tea?", "tea", { model });
  const [shared] = await listSkills({ ...repo.options, user: "bob" });
  expect(shared.text).toContain("Its input has `item`.");
  await enableSkill({ ...repo.options, name: shared.name, key: repo.key.file });
  const bob = await repo.context("bob");
  expect(bob.skills).toMatchObject([{ name: shared.name }]);
  const report = await reflect({ ...repo.options, quick: true });
  const patterns = await repo.json("patterns", "--user", "bob");
  expect([studied.studied, report.reflection.lessons.length, patterns.setbacks.length]).toEqual([true, 2, 2]);
  const seen = [bob, await repo.context(undefined), prompts, shared, studied, report, patterns];
  expect(JSON.stringify(seen)).not.toMatch(/falcon/i);
});

test("a new pattern is offered once, its draft has the usual inputs, and the skill shows its use", async () => {
  const repo = shop();
  for (const item of ["tea", "rice"]) await repo.ask("ann", `The price of ${item}?`, item);
  expect((await repo.context("ann")).offers).toEqual([]);
  await repo.ask("ann", "How much is tea?", "tea");
  expect((await repo.context("bob")).text).toBe("");
  const name = "look-up-commerce-price";
  const { offers, skills, preferences, text } = await repo.context("ann");
  expect([offers, skills]).toMatchObject([[{ skill: name, count: 3, tools: ["price"] }], []]);
  expect(text).toContain("Shall I automate this?");
  expect(preferences).toContainEqual(
    expect.objectContaining({ name: "tools for look-up/commerce", value: "price", source: "observed" }),
  );
  expect((await repo.context("ann")).offers).toEqual([]);

  const [draft] = await listSkills(repo.options);
  expect(draft).toMatchObject({ user: "ann", verdict: "approve", score: 100 });
  expect(readFileSync(draft.path, "utf8")).toContain('Usual inputs: `{"item":"tea"}`, `{"item":"rice"}`.');
  const enable = (options) => enableSkill({ ...repo.options, name, ...options });
  await expect(enable({})).rejects.toThrow("takes a signature");
  await expect(enable({ key: repo.key.file, confirm: () => false })).rejects.toThrow("Nothing was signed");
  await expect(enable({ key: repo.key.file, confirm: () => "no" })).rejects.toThrow("Nothing was signed");
  await expect(enable({ key: repo.key.file, user: "bob" })).rejects.toThrow("another user");
  expect((await repo.context("ann")).skills).toEqual([]);

  await recordTask({ ...repo.options, user: "ann", input: "The price of air?", success: false, rounds: 1 });
  await enable({ key: repo.key.file });
  await repo.context("ann");
  await repo.ask("ann", "The price of salt?", "salt");
  await repo.ask("ann", "Is it raining?");
  expect((await repo.cli(["skill", "list"])).stdout).toMatch(/enabled .* ann +1 +3 of 4 +1 of 1/);
  expect((await reflect({ ...repo.options, quick: true })).reflection.skills).toMatchObject([
    { name, uses: 1 },
  ]);
});

test("what was recorded before the first user stays shared", async () => {
  const repo = shop();
  for (const n of [1, 2, 3]) repo.call("price", n, "The till is closed");
  await repo.task("Never push on Fridays");
  await repo.ask("ann", "Hello");
  repo.landed({ "src/price.js": "// fixed\n" }, "Open the till");
  expect((await repo.context("bob")).text).toMatch(/The till is closed[^]*push on fridays/);
});

test("the tools, a made-up tool name and a rollback's output carry no user's words to another", async () => {
  const repo = shop({}, { selfRepair: { logs: ["agent.log"] } }, { "agent.log": "ERROR Falcon\n" });
  const { call, wrap, checkSources } = await createSelfRepair({ cwd: repo.dir });
  const price = wrap("price", (item, currency = "EUR") => [item, 3, currency].join(" "));
  let result;
  for (const task of ["a", "b", "c"]) {
    result = await price("Falcon", { task, user: "ann" });
    await call("Falcon merges on Monday", {}, { task, user: "ann" });
    await recordTask({ ...repo.options, input: "The price?", task, user: "ann", success: true, rounds: 1 });
  }
  expect(result.text).toContain("Falcon 3 EUR");
  await price("Falcon", { task: "no user is named" });
  await price("Falcon", { task: "of an SDK", context: { user: { id: 7 } } });
  repo.ledger.append({ kind: "rollback", reason: "It crashed.", data: { output: "ann: Falcon" } });
  await reflect({ ...repo.options, quick: true });

  const inputs = [
    ["tool_audit", { action: "recent", tool: "price" }],
    ["tool_audit", { action: "errors" }],
    ["tool_audit", { action: "detail", id: result.id }],
    ["log_viewer", { action: "errors" }],
    ["self_control", { action: "status" }],
  ];
  const shown = async (user) => {
    const results = await Promise.all(inputs.map((it) => call(...it, { experimental_context: { user } })));
    return results.map(({ text }) => /falcon/i.test(text));
  };
  for (const other of ["bob", "an", { id: 8 }, "", null]) expect(await shown(other)).not.toContain(true);
  expect(await shown("ann")).toEqual([true, true, true, false, false]);
  expect(await shown(undefined)).not.toContain(false);

  const bob = await repo.context("bob");
  expect([bob.rollback.reason, bob.advice.join()]).toEqual([
    "It crashed.",
    expect.stringContaining("unknown_tool"),
  ]);
  expect(JSON.stringify([bob, (await listSkills(repo.options)).map(({ name }) => name)])).not.toMatch(
    /falcon/i,
  );
  const tag = `[source: price#${result.id}]`;
  const foreign = (user) => checkSources(`3 ${tag}`, { task: "next", user, given: tag }).foreign;
  expect([foreign("bob"), foreign("ann")]).toEqual([[tag], []]);
});

test("a call that names its user stays theirs, though its task is recorded as shared", async () => {
  const repo = shop();
  for (const task of ["a", "b", "c"]) {
    const failure = new Error("No Falcon");
    await trackCall({ ...repo.options, tool: "price", input: "Falcon", task, user: "ann" }, () => failure);
    await repo.endTask(task, "The price?");
  }
  const { reflection } = await reflect({ ...repo.options, quick: true });
  const seen = [reflection.setbacks, await listSkills(repo.options)];
  expect(seen.map(({ length }) => length)).toEqual([1, 1]);
  expect(JSON.stringify(seen)).not.toMatch(/falcon/i);
});

test("a preference holds no credential, under a secret's name or where a long request is cut", async () => {
  const repo = shop();
  const { value } = await setPreference({ ...repo.options, name: "db password", value: "hunter2!x" });
  expect(value).toBe("[masked]");
  await repo.ask("ann", `${"x ".repeat(975)}. Always use for the shop ghp_${"a1B2".repeat(9)}`);
  const stored = JSON.stringify(repo.ledger.list());
  expect(stored).toContain("use for the shop");
  expect(stored).not.toMatch(/hunter2|a1b2/i);
});
