import { expect, test } from "vitest";
import { commandsThroughScripts, scriptsRunBy } from "./package-scripts.js";

test.each([
  ["npm run --silent build", ["prebuild", "build"]],
  ["cross-env A=1 yarn serve", ["serve"]],
  ["run-s serve build", ["serve", "prebuild", "build"]],
  ["node --run serve", ["serve"]],
  ["npm run serve -- build", ["serve"]],
  ["concurrently npm:serve yarn:build", ["serve", "prebuild", "build"]],
  ["run-p s*e", ["serve"]],
  ["run-s -s *", ["prebuild", "prebuild", "build", "serve", "test"]],
  ["npm t", ["test"]],
  ["pnpm --filter * serve", ["serve"]],
  ["vite build", []],
  ["npm run constructor", []],
])("the scripts that %j runs", (line, names) => {
  expect(
    scriptsRunBy(line.split(" "), { scripts: { prebuild: "", build: "", serve: "", test: "" } }),
  ).toEqual(names);
});

test("scripts are followed through each other, once each", () => {
  const scripts = { a: "concurrently 'npm run b'", b: "node b.js && npm run a", c: "node c.js" };
  const lines = commandsThroughScripts(["npm run a"], { scripts }).map(({ words }) => words.join(" "));
  expect(lines).toEqual(["npm run a", "concurrently npm run b", "node b.js", "npm run a"]);
});
