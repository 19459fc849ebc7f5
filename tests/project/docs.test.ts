import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { LIMITS } from "#core";
import { parsePolicy, policySchema, RULES } from "#fitness-gate";
import { COMMANDS } from "../../packages/cli/src/commands/index.js";
import { ROOT, run, tempDir, writeFiles } from "../support/index.js";
import { blocksOf } from "./support.js";

const PAGES = glob.sync(["*.md", "docs/*.md", "{packages,examples}/*/README.md", "bench/*.md"], {
  cwd: ROOT,
});
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const prose = (page) => read(page).replace(/^```[^]*?^```$/gm, "");

test("the README's first command lists a repository's unwired code", async () => {
  const YOUR_REPOSITORY = writeFiles(tempDir(), {
    "package.json": { bin: "main.js" },
    "main.js": "function forgotten() {}\n",
  });
  const [first, ...others] = blocksOf("README.md", "sh")[0].trim().split("\n");
  const { status, stdout } = await run("sh", ["-c", first], { cwd: ROOT, env: { YOUR_REPOSITORY } });
  expect([status, stdout]).toEqual([1, expect.stringContaining("main.js:1  forgotten")]);
  // demo.test.ts runs the one, and .ci/run the other.
  expect(others.map((line) => line.replace(/ +#.*/, ""))).toEqual(["npm run demo", "npm test"]);
});

test("the documented code type-checks against the public API", async () => {
  const samples = PAGES.flatMap((page) =>
    blocksOf(page, "ts").map((code, at) => [`${page.replaceAll("/", "-")}-${at}.ts`, `${code}export {};\n`]),
  );
  const cwd = writeFiles(tempDir(), {
    ...Object.fromEntries(samples),
    "package.json": { type: "module" },
    "tsconfig.json": {
      compilerOptions: {
        strict: true,
        noEmit: true,
        module: "nodenext",
        types: ["node"],
        typeRoots: [join(ROOT, "node_modules/@types")],
      },
    },
  });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/fitness-gate"));
  const { status, stdout } = await run(join(ROOT, "node_modules/.bin/tsc"), [], { cwd });
  expect([stdout, status]).toEqual(["", 0]);
  expect(samples.length).toBeGreaterThan(5);
});

test("every link leads to a file, and to a heading in it", () => {
  const anchors = (page) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, it]) =>
      it
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchors(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the manual names every page, package, command, policy key and limit", () => {
  const manual = PAGES.map(read).join("\n");
  const missing = [
    ...PAGES.filter((page) => page.startsWith("docs/") && !read("README.md").includes(`(${page}`)),
    ...glob
      .sync("packages/*", { cwd: ROOT, onlyDirectories: true })
      .filter((it) => !PAGES.includes(`${it}/README.md`)),
    ...COMMANDS.map(({ usage }) => usage.split(" ")[0]).filter(
      (name) => !new RegExp(`(fitness-gate |\`)${name}\\b`).test(manual),
    ),
    ...Object.keys(policySchema.shape).filter((key) => !read("docs/policy.md").includes(`\`${key}\``)),
    ...Object.keys(LIMITS).filter((name) => !read("docs/limits.md").includes(`\`${name}\``)),
  ];
  expect(missing).toEqual([]);
});

test("the documented policy is valid", () => {
  expect(parsePolicy(Buffer.from(blocksOf("docs/policy.md", "json")[0])).waivers).toHaveLength(1);
});

test("the page on refusals has every rule that rejects, and quotes only real messages", () => {
  const page = read("docs/refused.md");
  const rejects = Object.keys(RULES).filter((it) => RULES[it].severity === "reject" && it !== "cannot-judge");
  expect(rejects.filter((rule) => !page.includes(`\`${rule}\``))).toEqual([]);
  const source = glob
    .sync(["packages/*/src/**/*.ts", "hooks/pre-push", "!**/*.test.ts"], { cwd: ROOT })
    .map(read)
    .join("\n");
  const quoted = [...page.matchAll(/^(?:\| |### .*: )"([^"]+)"/gm)].map(([, message]) => message);
  expect(quoted.length).toBeGreaterThan(10);
  expect(quoted.filter((message) => !source.includes(message))).toEqual([]);
});
