import { expect, test } from "vitest";
import { useRuntimes } from "../support/runtimes.js";
import { judge, measure, project, scenario } from "./support.js";

useRuntimes();

const CLI = `#!/usr/bin/env bun
function greet(): void { console.log("hello"); }
const part = (): void => console.log("bye");
if (process.argv[2] === "part") part(); else greet();
`;
const HELLO = scenario("hello", { expect: { stdout: "hello" } });

test("under Bun, a new function in a minified bundle is refused until a scenario runs it", async () => {
  const repo = project(
    {
      "src/cli.ts": '#!/usr/bin/env bun\nfunction greet(): void { console.log("hello"); }\ngreet();\n',
      ...HELLO,
    },
    { build: "bun build src/cli.ts --minify --outdir dist", commands: { cli: "bun dist/cli.js" } },
  );
  repo.commit({ "src/cli.ts": CLI });
  expect((await judge(repo)).findings).toMatchObject([{ rule: "never-ran", symbol: "part" }]);
  repo.commit(scenario("part", { args: ["part"], expect: { stdout: "bye" } }));
  expect(await repo.check(["--only", "reachability"])).toMatchObject({ status: 0, findings: [] });
});

test("Deno is measured without any permission, and a scenario may not configure a runtime", async () => {
  const settings = [
    { env: { BUN_OPTIONS: "--preload=./a.ts" } },
    { env: { DENO_V8_FLAGS: "" } },
    { files: { "bunfig.toml": 'preload = ["./a.ts"]' } },
    { files: { "~/.bunfig.toml": 'preload = ["./a.ts"]' } },
    { files: { "src/deno.json": { imports: { "./cli.ts": "./a.ts" } } } },
  ];
  const refused = settings.map((it, at) => scenario(`set-${at}`, { ...it, expect: { stdout: "hello" } }));
  const { ran, scenarios } = await measure(project(Object.assign({ "src/cli.ts": CLI }, HELLO, ...refused)), {
    commands: { cli: "deno run src/cli.ts" },
    scenarios: { variables: ["BUN_OPTIONS", "DENO_V8_FLAGS"] },
  });
  expect(ran).toEqual(["greet"]);
  expect(scenarios.slice(1).map((it) => it.problem)).toEqual(
    settings.map(() => expect.stringMatching(/^was not run: (no scenario may set|it may not seed)/)),
  );
});

test("a runtime that cannot be measured is named, and the patch is not blamed", async () => {
  const repo = project(
    { "src/cli.js": 'print("hello");\n', ...HELLO },
    { commands: { cli: `awk -F'"' '{ print $2 }' src/cli.js` } },
  );
  repo.commit({ "src/cli.js": 'print("hello there");\n' });
  expect(await judge(repo)).toMatchObject({
    verdict: "error",
    findings: [{ message: expect.stringContaining("starts awk, which the gate cannot measure") }],
  });
});
