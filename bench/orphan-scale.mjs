// How time and memory grow with ten times the source, and with ten times the commits in a range.
// Usage: node bench/orphan-scale.mjs [FILES]. Needs GNU time.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { withTempDir } from "#core";
import { median, timeProcess } from "./timing.mjs";

const files = Number(process.argv[2] ?? 500);
const orphans = [
  process.execPath,
  fileURLToPath(new URL("../packages/cli/dist/bin.js", import.meta.url)),
  "orphans",
];
const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("\n");

/** A tree of modules of 100 lines, whose classes share their methods' names. Every tenth has an orphan. */
function sourceOf(at, count, edit = 0) {
  const children = [2 * at + 1, 2 * at + 2].filter((it) => it < count);
  return `${children.map((it) => `import { run as run${it} } from "./m${it}.js";`).join("\n")}
class Service {
${repeat(20, (n) => `  step${n}(input: { items: string[] }): number {\n    const size = input.items.length;\n    return ${n < 19 ? `this.step${n + 1}(input)` : edit} + size;\n  }`)}
}
export function run(all: any[]) { all.push(new Service()); all[0].step0({ items: [] }); ${children.map((it) => `run${it}(all);`).join(" ")} }
${at === 0 ? "run([]);" : at % 10 === 0 ? "export function idle() {}" : ""}\n`;
}

function measure(count, commits, args) {
  return withTempDir("bench", async (cwd) => {
    const file = (path, text) => `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}`;
    const module = (at, edit) => file(`src/m${at}.ts`, sourceOf(at, count, edit));
    const commit = (body) => `commit refs/heads/main\ncommitter B <b@example.com> 0 +0000\ndata 0\n${body}\n`;
    const first = commit(`${file("package.json", '{ "bin": "src/m0.ts" }\n')}\n${repeat(count, module)}`);
    execFileSync("git", ["init", "--quiet", "--initial-branch=main"], { cwd });
    execFileSync("git", ["fast-import", "--quiet"], {
      cwd,
      input: first + repeat(commits, (at) => commit(module(at % 50, at + 1))),
    });
    const samples = [1, 2, 3].map(() => timeProcess([...orphans, "--no-cache", ...args], cwd));
    return { ms: median(samples.map((it) => it.ms)), mib: median(samples.map((it) => it.mib)) };
  });
}

const growth = (small, large) => ({
  ms: `${small.ms} to ${large.ms}`,
  "times the time": Number((large.ms / small.ms).toFixed(1)),
  MiB: `${small.mib} to ${large.mib}`,
  "times the memory": Number((large.mib / small.mib).toFixed(1)),
});
const whole = (count) => measure(count, 0, ["--head", "HEAD"]);
const range = (commits) => measure(files, commits, ["--base", `HEAD~${commits}`]);
console.table({
  [`${files} to ${10 * files} files`]: growth(await whole(files), await whole(10 * files)),
  "200 to 2000 commits": growth(await range(200), await range(2000)),
});
