import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkReachability } from "fitness-gate/reachability";
import { expect, test } from "vitest";
import { blocking, tempDir } from "../support/index.js";
import { project, scenario } from "./support.js";

const CLI = `import { readFileSync } from "node:fs";
const commands = {
  hello: () => "hello there",
  shout: () => new Date().toISOString() + " in " + process.cwd() + " you said " + readFileSync(0, "utf8").toUpperCase(),
  quiet: () => "",
};
process.stdout.write(commands[process.argv[2]]());
`;
const FILES = { "src/cli.js": CLI, ...scenario("hello", { args: ["hello"], expect: { stdout: "hello" } }) };

test("`scenario add` saves a run of the working tree, without what differs between runs", async () => {
  const repo = project({ ...FILES, "src/cli.js": CLI.replace(/ {2}shout.*\n/, "") });
  repo.write({ "src/cli.js": CLI });
  const added = await repo.cli(["scenario", "add", "help", "--", "shout", "--loud", "007"], {
    input: "hey\n",
  });
  expect(added.status).toBe(0);
  expect(JSON.parse(repo.read(".fitness-gate/scenarios/help.json"))).toEqual({
    command: "cli",
    args: ["shout", "--loud", "007"],
    stdin: "hey\n",
    expect: { exitCode: 0, stdout: "you said HEY" },
  });
  repo.commit();
  expect((await repo.check(["--only", "reachability"])).status).toBe(0);
});

test("`scenario add` keeps a made-up password, and none of the person's own keys", async () => {
  const repo = project({ "src/cli.js": 'console.log("got", ...process.argv.slice(2));' });
  const args = [
    "scenario",
    "add",
    "login",
    "--format",
    "json",
    "--",
    "--password",
    "made-up1",
    "ownKeyValue",
  ];
  expect((await repo.cli(args, { env: { APP_TOKEN: "ownKeyValue" } })).json.scenario).toMatchObject({
    args: ["--password", "made-up1", "[masked]"],
    expect: { stdout: "got --password made-up1 [masked]" },
  });
});

test.each([
  [["hello", "--", "hello"], "exists already"],
  [["../up", "--", "hello"], "cannot name a scenario"],
  [["a", "--", "quiet"], "printed nothing"],
  [["a", "--expect", "goodbye", "--", "hello"], 'did not print "goodbye"'],
  [["a", "--env", "KEY=1", "--", "hello"], "does not list"],
])("`scenario add %j` saves nothing", async (args, cause) => {
  const repo = project(FILES);
  expect(await repo.cli(["scenario", "add", ...args])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("`reach` lists what never ran, and writes c8's reports", async () => {
  const repo = project({
    ...FILES,
    "src/idle.js": "export function idle() {}\n",
    "src/a.test.js": "function helper() {}",
  });
  const out = tempDir();
  const { status, stdout } = await repo.cli([
    "reach",
    "--html",
    join(out, "html"),
    "--lcov",
    join(out, "lcov.info"),
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^1 of 4 functions ran in 1 scenario/);
  expect(stdout).toMatch(/src\/idle.js {2}0 of 1 ran\n {2}never ran +1 {2}idle/);
  expect(stdout).toMatch(
    /needed most[^]*\d\. src\/idle.js {2}1 line in 1 function never ran, 1 recent commit/,
  );
  const lcov = readFileSync(join(out, "lcov.info"), "utf8");
  expect(lcov.match(/^SF:.*/gm)).toEqual(["SF:src/cli.js", "SF:src/idle.js"]);
  expect(lcov).toContain("FNDA:1,hello");
  expect(existsSync(join(out, "html/index.html"))).toBe(true);

  repo.write({ "src/cli.js": 'console.log("\\x1b[2Jgone")' });
  const failed = await repo.cli(["reach"]);
  expect(failed).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('failed  hello did not print "hello"'),
  });
  expect(failed.stdout).not.toContain("\x1b");
});

test("the library judges a patch without a policy, and a damaged cache changes nothing", async () => {
  const repo = project(FILES);
  repo.commit({ ".fitness-gate/policy.json": null, "src/cli.js": `${CLI}function added() {}` });
  const options = {
    cwd: repo.dir,
    base: "main",
    commands: { cli: "node src/cli.js" },
    mustRun: ["src/cli.js#commands.quiet"],
  };
  const steps = [];
  const judge = async () =>
    blocking({ findings: await checkReachability({ ...options, onProgress: (it) => steps.push(it) }) });
  const expected = ["must-run src/cli.js#commands.quiet", "never-ran src/cli.js#added"];
  const checkouts = () => steps.splice(0).filter((it) => it === "checking out").length;
  expect([await judge(), checkouts()]).toEqual([expected, 2]);
  expect([await judge(), checkouts()]).toEqual([expected, 1]);
  const cache = join(repo.dir, ".git/fitness-gate/reachability");
  for (const name of readdirSync(cache))
    writeFileSync(join(cache, name), readFileSync(join(cache, name), "utf8").replace("hello", "hallo"));
  expect([await judge(), checkouts()]).toEqual([expected, 2]);
});
