import { expect, test } from "vitest";
import { diagnoseDemand } from "./demand.js";

const commands = { cli: "node cli.js" };

test.each([
  [{}, ["warning"]],
  [{ commands }, ["warning"]],
  [{ commands, scenarios: { demand: "all" } }, ["ok"]],
  [{ commands, scenarios: { demand: "measured" } }, ["ok"]],
])("the demand of %j", (policy, statuses) => {
  expect(diagnoseDemand(policy).map(({ status }) => status)).toEqual(statuses);
});
