import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { app, ORPHAN } from "../gate/support.js";
import { blocking, makeRepo, must, ROOT, run, tempDir, writeFiles } from "../support/index.js";

const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const SUBPATHS = Object.keys(manifest.exports).flatMap((it) =>
  it.endsWith(".json") ? [] : it.replace(".", "fitness-gate"),
);

const CONSUMER = `
import { runGate, type Report } from "fitness-gate";
${SUBPATHS.map((path, at) => `import * as library${at} from "${path}";`).join("\n")}
const report: Report = await runGate({ cwd: process.argv[2] });
// @ts-expect-error: were the types missing, this would be allowed.
void (report.verdict === "maybe");
const exported = [${SUBPATHS.map((_, at) => `library${at}`).join()}].map((it) => Object.keys(it).length);
console.log(JSON.stringify({ report, exported }));
`;

function tarball() {
  const directory = tempDir();
  const [{ filename }] = JSON.parse(
    must("npm", ["pack", "--json", "--pack-destination", directory], { cwd: ROOT }),
  );
  return join(directory, filename);
}

/** The source as it is now, committed or not. */
function gitUrl() {
  const copy = makeRepo();
  const filter = (path) => ![".git", "node_modules", "dist", "tests"].includes(basename(path));
  cpSync(ROOT, copy.dir, { recursive: true, filter });
  copy.commit();
  return `git+${pathToFileURL(copy.dir).href}`;
}

test.each([
  ["a tarball", tarball],
  ["a git URL", gitUrl],
])(
  "installed from %s, the command works and the imports are typed",
  { timeout: 400_000 },
  async (_name, source) => {
    const typeRoots = [join(ROOT, "node_modules/@types")];
    const cwd = writeFiles(tempDir(), {
      "package.json": { private: true, type: "module" },
      "tsconfig.json": { compilerOptions: { strict: true, module: "nodenext", types: ["node"], typeRoots } },
      "use.ts": CONSUMER,
    });
    const install = await run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", source()], {
      cwd,
    });
    expect(install.status, install.stderr).toBe(0);

    const repo = app(
      { commands: { cli: "node src/main.js" } },
      { ".fitness-gate/scenarios/hello.json": { command: "cli", expect: { stdout: "hello" } } },
    );
    repo.commit(ORPHAN);
    const refusal = ["orphan src/retry.js", "never-ran src/retry.js#retry"];
    const command = await run(join(cwd, "node_modules/.bin/fitness-gate"), ["check", "--format", "json"], {
      cwd: repo.dir,
    });
    expect([command.status, blocking(command.json)]).toEqual([1, refusal]);

    const compiled = await run(join(ROOT, "node_modules/.bin/tsc"), [], { cwd });
    expect(compiled.stdout).toBe("");
    const { report, exported } = (await run(process.execPath, ["use.js", repo.dir], { cwd })).json;
    expect(blocking(report)).toEqual(refusal);
    expect(exported).not.toContain(0);
  },
);
