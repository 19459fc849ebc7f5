import { createServer } from "node:http";
import { once } from "node:events";
import { symlinkSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tempDir } from "../support/index.js";
import { CONFINEMENTS, measure, project, scenario } from "./support.js";

const statuses = ({ scenarios }) =>
  Object.fromEntries(scenarios.map((it) => [it.name, it.problem ?? it.status]));

test("a command gets arguments, input, variables and files, and is held to its expectations", async () => {
  const outside = tempDir();
  const cli = `
    import fs from "node:fs";
    const read = (path) => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "-");
    console.log(JSON.stringify(process.argv.slice(2)), read("/dev/stdin"), process.env.MOOD);
    console.log(read("in/a.json"), read(process.env.HOME + "/.apprc"), read("out.txt"), read("src/data.txt"));
    fs.writeFileSync("out.txt", "written");
    fs.writeFileSync("src/data.txt", "spoilt");
    console.error("careful");
    process.exitCode = Number(process.env.STATUS ?? 0);`;
  const words = ["a b", "$(id)", "'; echo x", "*", "", "--help"];
  const any = { stdout: "[" };
  const repo = project({
    "src/cli.js": cli,
    "src/data.txt": "fresh",
    ...scenario("all", {
      args: words,
      stdin: ["hi", { id: 1 }],
      env: { MOOD: "calm", STATUS: "4" },
      files: { "in/a.json": { a: 1 }, "~/.apprc": "quiet" },
      expect: {
        exitCode: 4,
        stdout: [JSON.stringify(words), 'hi\n{"id":1}\n calm', '"a": 1', "quiet"],
        stderr: "careful",
        files: { "out.txt": "written", "other.txt": null },
      },
    }),
    ...scenario("b-sees-nothing-of-the-first", { expect: { stdout: "- - - fresh" } }),
    ...scenario("status", { env: { STATUS: "3" }, expect: any }),
    ...scenario("file", { expect: { files: { "out.txt": "absent" } } }),
    ...scenario("unknown", { command: "cly", expect: any }),
    ...scenario("unlisted", { env: { OTHER: "1" }, expect: any }),
    ...scenario("options", { env: { NODE_OPTIONS: "--require ./x.cjs" }, expect: any }),
    ...scenario("tracked", { files: { "src/data.txt": "" }, expect: any }),
    ...scenario("built", { files: { "./made.txt": "" }, expect: any }),
    ...scenario("package", { files: { "node_modules/x/index.js": "" }, expect: any }),
    ...scenario("link", { files: { "way/out.txt": "" }, expect: any }),
  });
  symlinkSync(outside, join(repo.dir, "way"));
  repo.commit();
  const scenarios = { variables: ["MOOD", "STATUS", "NODE_OPTIONS"], parallel: 1 };
  expect(statuses(await measure(repo, { build: "touch made.txt", scenarios }))).toEqual({
    all: "passed",
    "b-sees-nothing-of-the-first": "passed",
    status: "exited with status 3",
    file: 'did not write "absent" to out.txt',
    unknown: 'was not run: the policy has no command "cly"; the nearest is "cli"',
    unlisted: expect.stringContaining("it sets OTHER"),
    options: "was not run: no scenario may set NODE_OPTIONS",
    tracked: expect.stringContaining("over a tracked or built file"),
    built: expect.stringContaining("over a tracked or built file"),
    package: expect.stringContaining("may not seed"),
    link: expect.stringContaining("below a link"),
  });
  expect(readdirSync(outside)).toEqual([]);
});

test("a scenario that replaces a package does not affect the next", async () => {
  const cli = `
    import fs from "node:fs";
    console.log((await import("@my/dep")).default, fs.readdirSync("node_modules").join());
    if (process.argv[2]) {
      fs.unlinkSync("node_modules/@my/dep");
      fs.mkdirSync("node_modules/" + process.argv[2]);
    }`;
  const run = (name, ...args) => scenario(name, { args, expect: { stdout: "installed @my\n" } });
  const repo = project({
    "src/cli.js": cli,
    ...run("a"),
    ...run("b", "@my/dep"),
    ...run("c", ".cache"),
    ...run("d"),
  });
  repo.write({ "node_modules/@my/dep/index.js": 'module.exports = "installed";' });
  const table = await measure(repo, { scenarios: { parallel: 1 } });
  expect(Object.values(statuses(table))).toEqual(Array(4).fill("passed"));
});

test.each([
  [{ expect: { exitCode: 0 } }, "must expect some output"],
  [{ expect: { stdout: " \n" } }, "must expect some output"],
  [{ arg: [], expect: { stdout: "x" } }, 'a.json:3:3: unknown key "arg"'],
  [{ files: { ["x".repeat(256)]: "" }, expect: { stdout: "x" } }, "too long for a file system"],
  [{ files: { "../x": "" }, expect: { stdout: "x" } }, "must stay inside the checkout"],
  [{ steps: [{ path: "/", expect: { bdy: "x" } }] }, 'unknown key "bdy"'],
])("a malformed scenario names its file and place: %j", async (fields, cause) => {
  await expect(measure(project(scenario("a", fields)))).rejects.toThrow(cause);
});

test("a scenario may have a BOM, CRLF, comments and trailing commas", async () => {
  const text = '\uFEFF{\r\n// greets\r\n"command": "cli", "expect": { "stdout": "hi", },\r\n}';
  const repo = project({ "src/cli.js": 'console.log("hi")', ".fitness-gate/scenarios/é a.json": text });
  expect(statuses(await measure(repo))).toEqual({ "é a": "passed" });
});

const SERVER = `
  import { createServer } from "node:http";
  import { Worker } from "node:worker_threads";
  const routes = new Map();
  routes.set("GET /health", () => "ok");
  routes.set("POST /echo", (body) => "got " + body);
  routes.set("GET /unused", () => "never");
  const server = createServer(async (request, response) => {
    const route = routes.get(request.method + " " + request.url);
    response.statusCode = route ? 200 : 404;
    response.end(route?.((await request.toArray()).join("")));
  });
  function shutDown() { console.log("bye"); server.close(); }
  if (process.argv.includes("graceful")) process.on("SIGINT", () => shutDown());
  else new Worker("./src/worker.js").once("message", () => console.log("worker is up"));
  server.listen(process.argv[2] ?? process.env.PORT, () => console.log("listening"));`;
const WORKER = `
  import { parentPort } from "node:worker_threads";
  function work() { parentPort.postMessage(1); }
  work();
  setInterval(Date.now, 1000);`;

describe.each(CONFINEMENTS)("servers, with confinement %s", (confinement) => {
  test("are started, probed and stopped without losing coverage", async () => {
    const repo = project(
      {
        "package.json": { type: "module", scripts: { start: "node src/cli.js" } },
        "src/cli.js": SERVER,
        "src/worker.js": WORKER,
        ...scenario("npm", {
          command: "npm",
          server: { ready: "worker is up" },
          steps: [{ path: "/health", expect: { body: "ok" } }],
        }),
        ...scenario("tsx", {
          command: "tsx",
          args: ["{port}", "graceful"],
          server: { stop: "SIGINT" },
          steps: [
            { path: "/echo", json: { a: 1 }, expect: { body: 'got {"a":1}' } },
            { path: "/x", expect: { status: 404 } },
          ],
          expect: { stdout: "bye", exitCode: 0 },
        }),
        ...scenario("wrong", {
          args: ["{port}", "graceful"],
          steps: [{ path: "/x", expect: { body: "x" } }],
        }),
      },
      {},
      { tools: true },
    );
    const commands = { cli: "node src/cli.js", npm: "npm start", tsx: "tsx src/cli.js" };
    const table = await measure(repo, { commands, runner: { confinement } });
    expect(statuses(table)).toEqual({
      npm: "passed",
      tsx: "passed",
      wrong: 'failed at step 1 (GET /x): it got status 404 and "", not a success',
    });
    expect(table.ran).toEqual(["GET /health", "POST /echo", "server", "shutDown", "message", "work"]);
  });
});

test("a fixed port that is taken gets no request", async () => {
  let requests = 0;
  const other = createServer((_, response) => response.end(`ok ${++requests}`)).listen(0, "127.0.0.1");
  await once(other, "listening");
  const steps = [{ path: "/health", expect: { body: "ok" } }];
  const repo = project({
    "src/cli.js": SERVER,
    ...scenario("a", { server: { port: other.address().port }, steps }),
  });
  const { results } = await measure(repo, { runner: { confinement: "off" } }).finally(() => other.close());
  expect(results.a.problem).toContain("something else listens on port");
  expect(requests).toBe(0);
});

test("a dialogue waits for each answer before it sends the next line", async () => {
  const repo = project({
    "src/cli.js": `
      import { createInterface } from "node:readline/promises";
      const lines = createInterface({ input: process.stdin, output: process.stdout });
      const name = await lines.question("Name? ");
      await new Promise((done) => setTimeout(done, 50));
      console.log(name, "is", await lines.question("Age? "));
      lines.close();`,
    ...scenario("chat", {
      steps: [
        { stdin: "Ada\n", expect: { stdout: "Age?" } },
        { stdin: ["36"], expect: { stdout: "Ada is 36" } },
      ],
    }),
  });
  expect(statuses(await measure(repo))).toEqual({ chat: "passed" });
});

test("a library's script may import its public entry and nothing else of the project", async () => {
  const script = (name, lines) => scenario(name, { command: "lib", script: lines, expect: { stdout: "3" } });
  const repo = project({
    "package.json": { name: "adder", type: "module", exports: "./src/index.js" },
    "src/index.js": 'export { add } from "./math.js";',
    "src/math.js": "export const add = (a, b) => a + b;\nexport const hidden = () => 3;",
    ...script("public", ['import { add } from "adder";', 'import "node:assert";', "console.log(add(1, 2));"]),
    ...script("deep", 'import { hidden } from "./src/math.js"; console.log(hidden());'),
    ...script("computed", 'console.log((await import("./src/" + "math.js")).hidden());'),
    ...script("loader", 'import * as it from "node:module"; console.log(3);'),
    ...scenario("none", { command: "lib", expect: { stdout: "3" } }),
  });
  const table = await measure(repo, { commands: { lib: { library: "adder" } } });
  expect(statuses(table)).toEqual({
    public: "passed",
    deep: expect.stringContaining('its script imports "./src/math.js"'),
    computed: expect.stringContaining("loads code that it does not name"),
    loader: expect.stringContaining("can load other code"),
    none: expect.stringContaining("needs a `script`"),
  });
  expect(table.ran).toEqual(["add"]);
});

test("a generator that is called and never iterated counts as run", async () => {
  const cli =
    'function* called() { yield 1; }\nfunction* idle() { yield 1; }\nconsole.log("made", called());';
  const repo = project({ "src/cli.js": cli, ...scenario("a", { expect: { stdout: "made" } }) });
  expect((await measure(repo)).ran).toEqual(["called"]);
});

test("a function counts though it was collected, or ran only as the process exited", async () => {
  const repo = project({
    "src/cli.js": `import "vendored";
      function outer() { const inner = () => 1; const idle = (function () {}); inner(); }
      function last() { console.log("bye"); }
      outer(); gc(); gc(); process.on("exit", last);`,
    ".gitignore": "",
    "src/node_modules/vendored/index.js": "",
    ...scenario("a", { expect: { stdout: "bye" } }),
  });
  const { ran } = await measure(repo, { commands: { cli: "node --expose-gc src/cli.js" } });
  expect(ran).toEqual(["outer", "outer.inner", "last"]);
});
