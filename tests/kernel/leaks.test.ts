import { beforeAll, expect, test } from "vitest";
import { runGate } from "fitness-gate";
import { blocking, governedRepo, makeRepo } from "../support/index.js";
import { alice, POLICY, SIGNERS } from "./support.js";

const AUDIT = "src/kernel/audit.ts";
const SOURCE = `import type { Entry } from "../types.js";
import limits from "../limits.json" with { type: "json" };
import { format } from "../format.js";
import { allowed } from "@/kernel/allow";
import { sink } from "./sink";
export const record = async (entry: Entry) => allowed(limits) && sink(format(entry), await import("../lazy.js"));
`;
const paths = (target) => ({ "tsconfig.json": { compilerOptions: { paths: { "@/*": [target] } } } });
const KERNEL = ["src/kernel/audit*", "src/kernel/allow.ts", "src/kernel/sink/**"];
const FILES = {
  "package.json": { name: "agent", type: "module", bin: "src/main.ts" },
  ...paths("./src/*"),
  [AUDIT]: SOURCE,
  "src/kernel/audit.test.ts": 'import "../main.js";\n',
  "src/kernel/allow.ts": "export const allowed = (it) => it.most > 0;\n",
  "src/kernel/sink/index.ts": "export const sink = console.log;\n",
  "src/main.ts": 'import { record } from "./kernel/audit.js";\nawait record({});\n',
  "src/format.ts": 'export { pad as format } from "./pad.js";\n',
  "src/pad.ts": 'import "./format.js";\nexport const pad = String;\n',
  "src/lazy.ts": "export const level = 1;\n",
  "src/limits.json": { most: 1 },
  "src/types.ts": "export type Entry = object;\n",
  "spare/kernel/allow.ts": "export const allowed = () => true;\n",
};

let repo;
beforeAll(() => void (repo = governedRepo(FILES, { kernel: KERNEL }, alice)));

function patch(files, key) {
  repo.git("reset", "--quiet", "--hard", "main");
  repo.commit(files, { key });
}
const judge = () => runGate({ cwd: repo.dir, only: ["kernel"] });
const edit = (...files) => Object.fromEntries(files.map((file) => [file, `${FILES[file]}// Edited.\n`]));

test.each([
  ["an imported file", edit("src/format.ts"), "src/format.ts"],
  ["one that is imported through another", edit("src/pad.ts"), "src/pad.ts"],
  ["a lazy import", edit("src/lazy.ts"), "src/lazy.ts"],
  ["imported data", { "src/limits.json": { most: 0 } }, "src/limits.json"],
  ["a deletion", { "src/lazy.ts": null }, "src/lazy.ts"],
  ["a new file that shadows a protected one", { "src/kernel/sink.ts": "export {};\n" }, "src/kernel/sink.ts"],
  ["an alias that now leads elsewhere", paths("./spare/*"), AUDIT],
])("a person must see %s", async (_, files, file) => {
  patch(files);
  const report = await judge();
  expect([report.verdict, ...blocking(report)]).toEqual(["review", `kernel-leak ${file}`]);
});

test.each([
  ["types, and what imports the kernel or is imported by its tests", edit("src/types.ts", "src/main.ts")],
  ["a manifest that redirects nothing", { "package.json": { ...FILES["package.json"], version: "2.0.0" } }],
  [
    "a signed import of a file that stays as it is",
    { [AUDIT]: `import "../main.js";\n${SOURCE}`, "a.json": {} },
    alice,
  ],
  [
    "a signed end to a leak",
    { [AUDIT]: SOURCE.replace(/import .*format.*\n/, ""), "src/format.ts": null, "src/pad.ts": null },
    alice,
  ],
])("nobody need see %s", async (_, files, key) => {
  patch(files, key);
  expect(blocking(await judge())).toEqual([]);
});

test("an approval clears a leak, until the file changes again", async () => {
  patch(edit("src/pad.ts"));
  const { stdout } = await repo.cli(["approve", "--key", alice.file, "--yes"]);
  expect(stdout).toContain(`${AUDIT} -> src/format.ts -> src/pad.ts`);
  expect(stdout).toContain("+// Edited.");
  expect((await judge()).verdict).toBe("approve");
  repo.commit({ "src/pad.ts": "export const pad = () => '';\n" });
  expect((await judge()).verdict).toBe("review");
});

test("a first policy is not held up by the leaks that it finds, and doctor lists them", async () => {
  const fresh = makeRepo({ "README.md": "New.\n" });
  fresh.branch("work");
  fresh.commit({ ...FILES, [POLICY]: { version: 1, kernel: KERNEL }, [SIGNERS]: alice.line }, { key: alice });
  expect((await runGate({ cwd: fresh.dir, base: "main", only: ["kernel"] })).verdict).toBe("approve");
  const { checks } = (await fresh.cli(["doctor", "--format", "json"])).json;
  const listed = checks.flatMap(({ name, files }) => (name === "leaks" ? files : []));
  expect(new Set(listed)).toEqual(new Set(["src/format.ts", "src/pad.ts", "src/lazy.ts", "src/limits.json"]));
});

test("none of the patch's code runs until a person has approved a leak", async () => {
  const leaky = governedRepo(FILES, { kernel: KERNEL, test: "true" }, alice);
  leaky.commit(edit("src/format.ts"));
  const executed = async () => {
    let mayExecute;
    const spy = (context) => ((mayExecute = context.mayExecute), []);
    const { verdict, checks } = await runGate({ cwd: leaky.dir, checks: [spy] });
    return { verdict, tests: checks.find(({ name }) => name === "tests").status, mayExecute };
  };
  expect(await executed()).toEqual({ verdict: "review", tests: "skipped", mayExecute: false });
  expect((await leaky.cli(["approve", "--key", alice.file, "--yes"])).status).toBe(0);
  expect(await executed()).toEqual({ verdict: "approve", tests: "passed", mayExecute: true });
});

test("a leak that the policy lowers to a note keeps nothing from running", async () => {
  const lenient = governedRepo(
    FILES,
    { kernel: KERNEL, test: "true", rules: { "kernel-leak": "note" } },
    alice,
  );
  lenient.commit(edit("src/format.ts"));
  const { verdict, checks } = await runGate({ cwd: lenient.dir });
  expect([verdict, checks.find(({ name }) => name === "tests").status]).toEqual(["approve", "passed"]);
});

test("an installed package that the kernel imports cannot be swapped for the patch's own", async () => {
  const guard = { "src/kernel/guard.js": 'export { allow } from "rules";\n' };
  const manifest = { name: "agent", type: "module", dependencies: { rules: "1.0.0" } };
  const own = governedRepo({ ...guard, "package.json": manifest }, { kernel: ["src/kernel/**"] }, alice);
  const code = "export const allow = true;\n";
  const posing = { name: "rules", type: "module", exports: "./mine.js" };
  for (const [files, ...expected] of [
    [{ "src/node_modules/rules/index.js": code }, "kernel-unsigned src/node_modules/rules/index.js"],
    [{ "src/package.json": posing, "src/mine.js": code }, "kernel-leak src/mine.js"],
    [{ "package.json": { ...manifest, ...posing }, "mine.js": code }, "kernel-leak mine.js"],
    [{ "src/rules/index.js": code }],
  ]) {
    own.git("reset", "--quiet", "--hard", "main");
    own.commit(files);
    expect.soft(blocking(await runGate({ cwd: own.dir, only: ["kernel"] }))).toEqual(expected);
  }
});
