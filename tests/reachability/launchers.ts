import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { measureReach } from "fitness-gate/reachability";
import { expect } from "vitest";
import { must, ROOT } from "../support/index.js";
import { scenario } from "./support.js";

const FIXTURE = join(ROOT, "tests/fixtures/launchers/src");
export const sources = (change = (name, text) => [name, text]) =>
  Object.fromEntries(
    readdirSync(FIXTURE).map((name) => change(`src/${name}`, readFileSync(join(FIXTURE, name), "utf8"))),
  );

/** Compares the gate's answer with what the functions print when the command is run without it. */
export async function compare(repo, { cli, build, removed = [] }) {
  const { functions, scenarios } = await measureReach({ cwd: repo.dir, commands: { cli }, build });
  expect(scenarios).toMatchObject([{ status: "passed", ignored: [] }]);
  const env = {
    ...process.env,
    PATH: [join(repo.dir, "node_modules/.bin"), process.env.PATH].join(delimiter),
  };
  const line = `${build ? `${build} && ` : ""}${cli}${cli.startsWith("npm") ? " --" : ""} c 2>/dev/null`;
  const output = must("sh", ["-c", line], { cwd: repo.dir, env });
  const printed = [...new Set([...output.matchAll(/^@(.+)$/gm)].map(([, symbol]) => symbol))];
  const ran = functions.filter((it) => it.ran).map((it) => it.symbol);
  expect(printed.length).toBeGreaterThan(20);
  expect(functions.length - ran.length).toBeGreaterThan(18);
  expect(ran.filter((symbol) => !printed.includes(symbol))).toEqual([]);
  expect(printed.filter((symbol) => !ran.includes(symbol) && !removed.includes(symbol))).toEqual([]);
}

export const RUN = scenario("run", { args: ["c"], expect: { stdout: ["@handlers.c", "@default"] } });
