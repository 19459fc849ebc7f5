import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { blocking, makeKey, makeRepo, must } from "../support/index.js";
import { useRuntimes } from "../support/runtimes.js";
import { compare, RUN, sources } from "./launchers.js";
import { judge, measure, project, scenario } from "./support.js";

useRuntimes();

const TS = sources((name, text) => [name, text.replace(/\.js"/g, '.ts"')]);
const starter = (code, name = "src/start.js") => ({
  ...TS,
  [name]: `import * as child from "node:child_process";\nimport * as threads from "node:worker_threads";\nconst args = process.argv.slice(2);\n${code}`,
});
const withShebang = (line) => ({ ...TS, "src/main.ts": `${line}\n${TS["src/main.ts"]}` });
const bundle = (flags) => `bun build src/main.ts --target bun --outdir dist ${flags} >/dev/null`;

const LAUNCHERS = {
  "Bun, from source": { files: TS, cli: "bun src/main.ts" },
  "a Bun script": {
    files: { ...TS, "package.json": { type: "module", scripts: { start: "bun run src/main.ts" } } },
    cli: "bun run start",
  },
  "Bun's shebang": {
    files: withShebang("#!/usr/bin/env bun"),
    build: `${bundle("")} && chmod +x dist/main.js`,
    cli: "dist/main.js",
  },
  "a Bun bundle with a map": { files: TS, build: bundle("--sourcemap"), cli: "bun dist/main.js" },
  "a minified Bun bundle without a map": { files: TS, build: bundle("--minify"), cli: "bun dist/main.js" },
  "a Bun executable": {
    files: TS,
    build: "bun build src/main.ts --compile --minify --outfile dist/app >/dev/null",
    cli: "dist/app",
  },
  "a Node launcher that gives Bun its own environment": {
    files: starter(
      'child.spawn("bun", ["src/main.ts", ...args], { env: { PATH: process.env.PATH }, stdio: "inherit" });',
    ),
    cli: "node src/start.js",
  },
  "Bun's child with its own environment": {
    files: starter(
      'Bun.spawnSync([process.execPath, "src/main.ts", ...args], { env: {}, stdout: "inherit" });',
    ),
    cli: "bun src/start.js",
  },
  "Bun's child, through node:child_process": {
    files: starter('child.fork("src/main.ts", args, { env: {} });'),
    cli: "bun src/start.js",
  },
  "Bun's shell, with its own environment for one command": {
    files: starter("await Bun.$`${process.execPath} src/main.ts ${args}`.env({});"),
    cli: "bun src/start.js",
  },
  "Bun's shell, with its own environment for all": {
    files: starter("Bun.$.env({});\nawait Bun.$`${process.execPath} src/main.ts ${args}`;"),
    cli: "bun src/start.js",
  },
  "a preload in bunfig.toml": {
    files: { ...starter(""), "bunfig.toml": 'preload = ["./src/main.ts"]' },
    cli: "bun src/start.js",
  },
  "Bun's worker": { files: starter('new Worker("./src/main.ts", { argv: args });'), cli: "bun src/start.js" },
  "Bun's worker thread with its own environment": {
    files: starter('new threads.Worker("./src/main.ts", { argv: args, env: {} });'),
    cli: "bun src/start.js",
  },
  "Deno, without permissions": { files: TS, cli: "deno run src/main.ts" },
  "a Deno task, after Deno's checks": {
    files: { ...TS, "deno.json": { tasks: { start: "deno run src/main.ts" } } },
    build: "deno lint --quiet --rules-tags= --rules-include=no-explicit-any src",
    cli: "deno task start",
  },
  "Deno's shebang": {
    files: withShebang("#!/usr/bin/env -S deno run"),
    build: "chmod +x src/main.ts",
    cli: "src/main.ts",
  },
  "a minified bundle under Deno": {
    files: TS,
    build:
      "esbuild src/main.ts --bundle --minify --format=esm --platform=node --outdir=dist --log-level=error",
    cli: "deno run dist/main.js",
  },
  "a Node launcher that gives Deno its own environment": {
    files: starter(
      'child.spawn("deno", ["run", "src/main.ts", ...args], { env: { PATH: process.env.PATH }, stdio: "inherit" });',
    ),
    cli: "node src/start.js",
  },
  "Deno's child with its own environment": {
    files: starter(
      'new Deno.Command(Deno.execPath(), { args: ["run", "src/main.ts", ...args], clearEnv: true, stdout: "inherit" }).outputSync();',
    ),
    cli: "deno run -A src/start.js",
  },
  "Deno's child, through node:child_process": {
    files: starter(
      'child.spawn(Deno.execPath(), ["run", "src/main.ts", ...args], { env: {}, stdio: "inherit" });',
    ),
    cli: "deno run -A src/start.js",
  },
  "Deno's worker": {
    files: {
      ...starter('new Worker(import.meta.resolve("./worker.js"), { type: "module" });'),
      "src/worker.js": 'process.argv = ["", "", "c"];\nawait import("./main.ts");\nsetTimeout(close, 100);',
    },
    cli: "deno run --allow-read src/start.js",
  },
};

test.each(Object.entries(LAUNCHERS))("%s: the answer is what the functions print", async (_, launcher) => {
  await compare(project({ ...launcher.files, ...RUN }, {}, { tools: true }), launcher);
});

const APP = {
  "src/lib.ts": 'export function secret(): string { return "secret"; }\n',
  "src/cli.ts": `
    import { spawnSync } from "node:child_process";
    import { writeFileSync } from "node:fs";
    import { createServer } from "node:http";
    import { resolve } from "node:path";
    import { secret } from "./lib.ts";
    const [verb, ...rest] = process.argv.slice(2);
    function greet() { console.log("hello"); }
    async function fail() { await null; throw new Error("out of cheese"); }
    function answer(_request, response) { response.end("served"); }
    greet();
    if (verb === "secret") secret();
    if (verb === "shell") spawnSync("sh", ["-c", rest[0]], { stdio: "inherit" });
    if (verb === "write") writeFileSync(rest[0], rest[1]);
    if (verb === "load" || verb === "write") await import(resolve(rest[0]));
    if (verb === "catch") process.on("unhandledRejection", console.log);
    if (verb === "reject" || verb === "catch") void fail();
    if (verb === "throw") throw new Error("out of cheese");
    if (verb === "serve") createServer(answer).listen(process.env.PORT, "127.0.0.1");
    if (verb === "die") process.kill(process.pid, "SIGKILL");`,
};
const POKE = 'import { secret } from "./src/lib.ts";\nsecret();\n';
const doing = (name, args, fields = {}) => scenario(name, { args, expect: { stdout: "hello" }, ...fields });

describe.each([
  ["Bun", "bun", "bun test"],
  ["Deno", "deno run -A", "deno test --no-check"],
])("%s", (_, run, runTests) => {
  const commands = { cli: `${run} src/cli.ts` };

  test("a scenario cannot choose the code that counts", async () => {
    const repo = project({
      ...APP,
      "poke.test.ts": POKE,
      "scripts/poke.ts": POKE.replace("./", "../"),
      ...doing("seeded", ["load", "plugin.ts"], { files: { "plugin.ts": `${POKE}process.exit(0);` } }),
      ...doing("written", ["write", "plugin.mjs", POKE]),
      ...doing("seeded-main", ["shell", `${run} main.ts`], { files: { "main.ts": POKE } }),
      ...doing("test", ["shell", `${runTests} ./poke.test.ts`]),
      ...doing("loaded-test", ["load", "poke.test.ts"]),
      ...doing("script", ["shell", `${run} scripts/poke.ts`]),
      ...doing("preloaded", ["shell", `${run} --preload ./first.ts src/cli.ts`], {
        files: { "first.ts": POKE },
      }),
      ...doing("eval", ["shell", `${run === "bun" ? "bun -e" : "deno eval"} '${POKE}'`]),
      ...doing("after-generic", ["load", "plugin.ts"], {
        files: { "plugin.ts": `const same = <T>(it: T) => it;\n${POKE}` },
      }),
      ...doing("harmless", ["load", "plugin.ts"], {
        files: { "plugin.ts": 'import "node:fs";\nimport type { secret } from "./src/lib.ts";' },
      }),
    });
    const { ran, scenarios } = await measure(repo, { commands });
    expect(scenarios.filter((it) => it.status !== "passed")).toEqual([]);
    expect(scenarios.filter((it) => it.ignored.length === 0).map((it) => it.name)).toEqual(["harmless"]);
    expect(ran).toEqual(["greet"]);
  });

  test("no signal loses what ran, and only an exception that nothing handles is a crash", async () => {
    const repo = project({
      ...APP,
      ...doing("serve", ["serve"], { steps: [{ path: "/", expect: { body: "served" } }] }),
      ...doing("die", ["die"], { expect: { stdout: "hello", exitCode: 137 } }),
      ...doing("reject", ["reject"], { expect: { stderr: "out of cheese", exitCode: 1 } }),
      ...doing("throw", ["throw"], { expect: { stderr: "out of cheese", exitCode: 1 } }),
      ...doing("catch", ["catch"]),
    });
    const { ran, scenarios, functions } = await measure(repo, { commands });
    expect(scenarios.filter((it) => it.status !== "passed")).toEqual([]);
    expect(ran).toEqual(["greet", "fail", "answer"]);
    expect(functions[0].scenarios).toContain("die");
    expect(scenarios.filter((it) => it.crashed).map((it) => it.name)).toEqual(["reject", "throw"]);
  });

  test("a program at a terminal is stopped behind a Node launcher that waits for it", async () => {
    const repo = project({
      ...APP,
      "src/start.js": `import { execSync } from "node:child_process";
        try { execSync("${commands.cli} serve", { stdio: "inherit", env: { ...process.env, PORT: "0" } }); } catch {}`,
      ...scenario("wait", { terminal: true, steps: [{ expect: { screen: "hello" } }] }),
    });
    const { ran, scenarios } = await measure(repo, { commands: { cli: "node src/start.js" } });
    expect(scenarios).toMatchObject([{ status: "passed" }]);
    expect(ran).toEqual(["greet"]);
  });

  test("what the first statement of a documented file calls is seen", async () => {
    const repo = project({
      "src/cli.ts": '/** The program. */\nconst said = greet();\nfunction greet() { console.log("hello"); }',
      ...doing("cli", []),
    });
    expect((await measure(repo, { commands })).ran).toEqual(["greet"]);
  });

  test("an installed host's plug-in is measured", async () => {
    const repo = project({
      "src/plugin.ts":
        "export const hooks = { start() { console.log('hello'); }, stop() { console.log('bye'); } };",
      ...doing("start", []),
    });
    repo.write({
      "node_modules/host/main.mjs": "(await import(`${process.cwd()}/dist/plugin.js`)).hooks.start();",
    });
    const build = "bun build src/plugin.ts --minify --outdir dist";
    const { ran } = await measure(repo, { build, commands: { cli: `${run} node_modules/host/main.mjs` } });
    expect(ran).toEqual(["hooks.start"]);
  });

  test("a scenario is reused only when it read nothing that changed", async () => {
    const repo = project(
      {
        ...APP,
        "src/other.ts": 'console.log("hello");',
        ...doing("cli", []),
        ...doing("other", [], { command: "other" }),
      },
      { commands: { ...commands, other: `${run} src/other.ts` } },
    );
    repo.commit({ "src/lib.ts": APP["src/lib.ts"].replace("return", "return return") });
    const report = await judge(repo);
    expect(report.findings.filter((it) => it.severity !== "note")).toMatchObject([
      { rule: "scenario-failed" },
    ]);
    expect(report.checks.find((it) => it.name === "reachability").summary).toMatch(
      /reused from base: "other"$/,
    );
  });

  test.each([
    [
      "a cut record",
      'for it in "$HOME"/../dumps/*.log; do printf prob >> "$it"; done',
      "cut short or damaged",
    ],
    [
      "a forged record",
      'printf "main src/cli.ts\\nprobe fg00000000000000\\n" > "$HOME/../dumps/bun-0.log"',
      "cut short or damaged",
    ],
    ["a missing record", 'rm "$HOME"/../dumps/*.log', "left no record"],
  ])("%s cannot be judged, and is not cached", async (_, damage, cause) => {
    const repo = project(
      { ...APP, ...doing("cli", []) },
      { commands: { cli: `${commands.cli}; ${damage}` } },
    );
    repo.commit({ "src/lib.ts": `${APP["src/lib.ts"]}// edited\n` });
    const report = await judge(repo);
    expect(report.verdict).toBe("error");
    expect(report.findings.map((it) => it.message)).toEqual([expect.stringContaining(cause)]);
    expect(cachedTrees(repo)).toEqual([]);
  });
});

function cachedTrees({ dir }) {
  return readdirSync(join(dir, ".git"), { recursive: true }).filter((it) =>
    it.includes("reachability/tree-"),
  );
}

const BUN = { commands: { cli: "bun src/cli.ts" } };

test("a preload that a scenario's own configuration names does not count", async () => {
  const later = POKE.replace("secret();", "setTimeout(secret);");
  const repo = project({
    ...APP,
    ...doing("configured", ["shell", "bun --config=own.toml src/cli.ts"], {
      files: { "own.toml": 'preload = ["./first.ts"]', "first.ts": later },
    }),
  });
  const { ran, scenarios } = await measure(repo, BUN);
  expect(scenarios).toMatchObject([{ status: "passed", ignored: [expect.stringContaining("first.ts")] }]);
  expect(ran).toEqual(["greet"]);
});

function installProgram(repo, name, text) {
  mkdirSync(join(repo.dir, "node_modules/.bin"), { recursive: true });
  writeFileSync(join(repo.dir, "node_modules/.bin", name), text, { mode: 0o755 });
}

test.each(["host", "bun x --no-install host", "bun x --no-install --bun host"])(
  "a plug-in is measured when `%s` starts a host that was written for Node",
  async (cli) => {
    const repo = project({
      "src/plugin.js": "export function start() { console.log('hello'); }\nexport function stop() {}",
      ...doing("start", []),
    });
    installProgram(
      repo,
      "host",
      "#!/usr/bin/env node\nimport(`${process.cwd()}/src/plugin.js`).then((it) => it.start());",
    );
    expect((await measure(repo, { commands: { cli } })).ran).toEqual(["start"]);
  },
);

test("a formatter that the program starts is the real one", async () => {
  const repo = project({
    "src/cli.ts": `function formatted() {}
      if (Bun.spawnSync(["prettier"]).stdout.length > 0) formatted();
      console.log("hello");`,
    ...doing("cli", []),
  });
  installProgram(repo, "prettier", "#!/bin/sh\necho done\n");
  expect((await measure(repo, BUN)).ran).toEqual(["formatted"]);
});

test("no lcov file says that nothing ran under Bun", async () => {
  const repo = project({ ...APP, ...doing("cli", []) }, BUN);
  const { status, stderr } = await repo.cli(["reach", "--lcov", "lcov.info"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("would leave out all that ran under Bun")]);
  expect(readdirSync(repo.dir)).not.toContain("lcov.info");
});

test("a plug-in is measured inside a host that is a Bun executable", async () => {
  const repo = project({
    "src/plugin.ts": "export function start() { console.log('hello'); }",
    ...doing("start", []),
  });
  repo.write({ "node_modules/host/main.ts": "(await import(`${process.cwd()}/src/plugin.ts`)).start();" });
  must("bun", ["build", "--compile", "main.ts", "--outfile", "host"], {
    cwd: join(repo.dir, "node_modules/host"),
  });
  expect((await measure(repo, { commands: { cli: "node_modules/host/host" } })).ran).toEqual(["start"]);
});

test("probes pass a strict type check and a linter in the build, and the tests see none", async () => {
  const repo = project(
    {
      "tsconfig.json": {
        compilerOptions: {
          strict: true,
          checkJs: true,
          declaration: true,
          module: "nodenext",
          rootDir: "src",
          outDir: "dist",
          types: [],
        },
        include: ["src"],
      },
      "src/double.js": "/** @param {number} it */\nexport function double(it) { return it * 2; }\n",
      "src/overload.ts":
        "/** Documented. */\nexport function f(it: string): void;\nexport function f(): void {}\n",
      "src/cli.ts": `import { double } from "./double.js";
        import { f } from "./overload.js";
        f("");
        class Base {}
        class Derived extends Base { field = 1; constructor(readonly size: number) { super(); } }
        const sizes: number[] = [1, undefined].filter((it) => it !== undefined);
        // @ts-expect-error
        const wrong = (): string => 1;
        console.log("hello", double(new Derived(sizes[0]).size), wrong());`,
      ...doing("cli", []),
    },
    {
      build: "eslint && tsc",
      commands: { cli: "bun dist/cli.js" },
      test: "! grep -r __fitness[G]ate src dist",
    },
    { tools: true },
  );
  const linter = join(repo.dir, "node_modules/.bin/eslint");
  writeFileSync(linter, "#!/bin/sh\n! grep -r globalThis src\n", { mode: 0o755 });
  repo.commit({
    "src/double.js": "/** @param {number} it */\nexport function double(it) { return it + it; }\n",
  });
  const report = await judge(repo, ["reachability", "tests"]);
  expect(report.findings).toEqual([]);
  expect(report.checks.find((it) => it.name === "reachability").summary).toContain("ran 4 of 4 functions");
  expect(readFileSync(linter, "utf8")).toContain("grep");
});

test.each([
  [
    "a build that refuses them",
    { ...BUN, build: "test $(wc -c < src/lib.ts) -lt 99" },
    "that copy does not build",
  ],
  [
    "a scenario that fails only with them",
    { commands: { cli: "test $(wc -c < src/lib.ts) -lt 99 && bun src/cli.ts" } },
    "passes without them",
  ],
  [
    "a build that writes over them",
    { ...BUN, build: "git show HEAD:src/lib.ts > src/lib.ts" },
    "writes over src/lib.ts",
  ],
  [
    "a process that drops the preload",
    { commands: { cli: "bun src/cli.ts && BUN_OPTIONS=--smol bun src/cli.ts secret" } },
    "replaces BUN_OPTIONS",
  ],
  [
    "output that is not made from them",
    {
      build:
        "mkdir dist && git show HEAD:src/lib.ts > dist/cli.ts && echo 'console.log(`hello`)' >> dist/cli.ts",
      commands: { cli: "bun dist/cli.ts" },
    },
    "did not make that file",
  ],
])("probes and %s cannot be judged", async (_, policy, cause) => {
  const repo = project({ ...APP, ...doing("cli", []) }, policy);
  repo.commit({ "src/lib.ts": `${APP["src/lib.ts"]}// edited\n` });
  const report = await judge(repo);
  expect(report.verdict).toBe("error");
  expect(report.findings.map((it) => it.message)).toEqual([expect.stringContaining(cause)]);
});

test("after `init` in a Deno project, a new function is refused until a scenario runs it", async () => {
  const main = (more = "") => `import { greet } from "./greet.ts";\n${more}greet();\n`;
  const repo = makeRepo({
    "deno.json": { tasks: { start: { command: "deno run src/app.ts" } } },
    "src/app.ts": main(),
    "src/greet.ts": 'export function greet(): void { console.log("hello there"); }\n',
  });
  const key = makeKey();
  expect(await repo.cli(["init", "--yes", "--key", `${key.file}.pub`])).toMatchObject({ status: 0 });
  expect(JSON.parse(repo.read(".fitness-gate/policy.json"))).toMatchObject({
    entries: ["src/app.ts"],
    commands: { cli: "deno task --quiet start" },
  });
  repo.commit({}, { key });
  repo.branch("work");
  repo.commit({
    "src/app.ts": main(
      'function part(): void { console.log("bye"); }\nif (Deno.args[0] === "part") part();\n',
    ),
  });
  expect(blocking(await repo.check())).toEqual(["never-ran src/app.ts#part"]);
  repo.commit(scenario("part", { args: ["part"], expect: { stdout: "bye" } }));
  expect(await repo.check()).toMatchObject({ status: 0 });
});
