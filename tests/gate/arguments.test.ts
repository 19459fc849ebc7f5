import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFully } from "../../packages/cli/dist/arguments/full.js";
import { parsePlainly } from "../../packages/cli/dist/arguments/plain.js";
import { nameOf, optionsOf } from "../../packages/cli/dist/arguments/request.js";
import { COMMANDS } from "../../packages/cli/dist/commands/index.js";
import { cli, ROOT } from "../support/index.js";

const pathsOf = (commands, above = []) =>
  commands.flatMap((it) => [[...above, it], ...pathsOf(it.subcommands ?? [], [...above, it])]);

const VALUES = ["main", "7", "1e3", "a b", "json", "true", "", "-x"];

const commandLine = fc.constantFrom(...pathsOf(COMMANDS)).chain((path) => {
  const flags = Object.entries(optionsOf(path)).flatMap(([name, { type, choices = [] }]) =>
    type === "boolean"
      ? [[`--${name}`], [`--no-${name}`]]
      : [...choices, ...VALUES].flatMap((value) => [[`--${name}`, value], [`--${name}=${value}`]]),
  );
  const piece = fc.oneof(fc.constantFrom(...flags), fc.constantFrom(...VALUES.map((it) => [it]), ["--"]));
  return fc.array(piece, { maxLength: 3 }).map((pieces) => [...path.map(nameOf), ...pieces.flat()]);
});

test("where the quick parser answers, yargs gives the same answer", () => {
  const own = ({ "--": rest = [], ...values }) => ({
    rest,
    ...Object.fromEntries(Object.entries(values).filter(([name]) => /^[a-z]+$/i.test(name))),
  });
  fc.assert(
    fc.property(commandLine, (argv) => {
      const plain = parsePlainly(argv);
      fc.pre(plain !== undefined);
      const full = parseFully(argv);
      expect(full.command).toBe(plain.command);
      expect(own(plain.values)).toEqual(own(full.values));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("--help names every command, and a command's help its options", async () => {
  const [all, one] = await Promise.all([cli(ROOT, ["--help"]), cli(ROOT, ["check", "--help"])]);
  expect([all.status, one.status]).toEqual([0, 0]);
  for (const command of COMMANDS) expect(all.stdout).toContain(`fitness-gate ${nameOf(command)}`);
  expect(one.stdout).toContain("--worktree");
});

test("options may stand before the command", async () => {
  expect((await cli(ROOT, ["--format", "json", "explain", "waived"])).status).toBe(0);
});

test("no output can pose as a CI runner's command", async () => {
  const { stdout, stderr } = await cli(ROOT, ["check", "--cwd", "x\n ::error::forged ##[error]forged"]);
  expect(stdout + stderr).toContain("forged");
  expect(stdout + stderr).not.toMatch(/^\s*::|##\[/m);
});
