import { expect, test } from "vitest";
import { scenarioSchema } from "./schema.js";
import { withSharedSetups } from "./shared-setups.js";

const SETUPS = new Map(
  Object.entries({
    app: {
      shared: true,
      description: "d",
      command: "cli",
      args: ["a"],
      env: { A: "1", B: "1" },
      terminal: true,
    },
    more: { shared: true, args: ["b"], files: { f: "{modelUrl}" }, programs: { git: {} } },
    plain: { command: "cli" },
  }),
);

test("a scenario that gives {modelUrl} gets a model, even without a script", () => {
  expect(withSharedSetups({ command: "cli", args: ["{modelUrl}"] }, new Map(), "It").model).toEqual([]);
});

test("arguments are appended, names are merged, and the last value wins", () => {
  const own = { extends: ["app", "more"], args: ["c"], env: { B: "2" }, terminal: false };
  expect(withSharedSetups(own, SETUPS, "It")).toEqual({
    ...own,
    command: "cli",
    args: ["a", "b", "c"],
    env: { A: "1", B: "2" },
    files: { f: "{modelUrl}" },
    programs: { git: {} },
    model: [],
  });
});

test.each([
  ["missing", 'It extends "missing", which does not exist.'],
  ["plain", 'It extends "plain", which is a scenario, not a shared set-up.'],
  ["more", 'It has no "command", and takes none from a shared set-up.'],
])("extending %s is an error", (name, message) => {
  expect(() => withSharedSetups({ extends: name }, SETUPS, "It")).toThrow(message);
});

test.each([{ expect: { stdout: "x" } }, { extends: "app" }, { steps: [] }])(
  "a set-up cannot hold %j",
  (field) => {
    expect(scenarioSchema.safeParse({ shared: true, ...field }).error.message).toContain(
      "belongs in a scenario",
    );
  },
);
