import { contextFor, reflect } from "fitness-gate/evolution";
import MarkdownIt from "markdown-it";
import { beforeAll, describe, expect, test } from "vitest";
import { DAY, project } from "./support.js";

const scoresOf = ({ abilities }) => Object.fromEntries(abilities.map(({ name, score }) => [name, score]));

test("an empty ledger gives no report, and an ability without entries has no score", async () => {
  const repo = project();
  const page = await repo.cli(["reflect", "--format", "html"]);
  expect(page).toMatchObject({ status: 0, stdout: "", stderr: expect.stringContaining("holds no task") });
  repo.verdict();
  const { reflection } = await reflect(repo.options);
  expect(scoresOf(reflection)).toEqual({
    perception: null,
    memory: null,
    reasoning: 100,
    action: null,
    growth: null,
  });
  expect((await repo.cli(["reflect"])).stdout).toMatch(/memory +no data[^]*never seen: no data/);
  repo.wait(31 * DAY);
  expect(await reflect(repo.options)).toMatchObject({ reflected: false, cause: "empty" });
});

describe("a ledger with some of everything", () => {
  const HOSTILE = "<script>alert(1)</script> | `x` [a](b) <img src=x> \u001b[2J";
  let repo;
  beforeAll(async () => {
    repo = project();
    repo.wait(-3 * DAY);
    for (const [at, error] of ["Timeout", "Timeout", "Timeout", undefined].entries()) {
      repo.call("fetch", at, error && `${error} ${HOSTILE}`, `task-${at}`);
      await repo.endTask(`task-${at}`, `Download the website ${HOSTILE}`, at === 3);
    }
    for (const causes of [
      ["orphans orphan"],
      ["orphans orphan"],
      ["orphans orphan", "reachability never-ran"],
    ]) {
      repo.verdict(causes);
    }
    repo.verdict(["kernel kernel-unsigned"], { skipped: ["reachability", "tests"] });
    repo.landed({ "a.js": "// wired\n" }, `Wire it in ${HOSTILE}`);
    repo.wait(2 * DAY);
    repo.verdict([], { tree: "same" });
    repo.verdict([], { tree: "same" });
    repo.verdict();
    repo.verdict(["orphans orphan"]);
  });

  test("each figure follows its formula", async () => {
    const { reflection } = await reflect({ ...repo.options, quick: true });
    expect(reflection.abilities.map(({ name, part, whole }) => `${name} ${part}/${whole}`)).toEqual([
      "perception 1/4",
      "memory 4/9",
      "reasoning 3/11",
      "action 1/4",
      "growth 1/2",
    ]);
    expect(reflection.layers.filter(({ caught }) => caught > 0)).toEqual([
      { check: "kernel", caught: 1, only: 0, othersSkipped: 1 },
      { check: "orphans", caught: 4, only: 3, othersSkipped: 0 },
      { check: "reachability", caught: 1, only: 0, othersSkipped: 0 },
    ]);
    expect(reflection.lessons).toMatchObject([
      { before: { count: 3, chances: 4 }, after: { count: 1, chances: 4 }, outcome: "rarer" },
    ]);
    expect(reflection.timeline.periods.map(({ approve, reject }) => [approve, reject])).toEqual([
      [0, 4],
      [0, 0],
      [3, 1],
    ]);
    expect(reflection.unseenDomains).toContain("tests");
    expect(reflection.unseenDomains).not.toContain("web");
    expect(reflection.advice.join("\n")).toMatch(
      /4 times for orphan[^]*tool failed 3 times[^]*3 of 4 \S+web tasks/,
    );
  });

  test("a model's advice reaches the next turn, and the rules advise when it fails", async () => {
    const failed = await reflect({ ...repo.options, model: () => "No idea." });
    expect(failed.reflection.notices).toEqual([expect.stringContaining("rules alone")]);
    expect(failed.reflection.advice).toHaveLength(3);
    repo.verdict();
    await reflect({ ...repo.options, model: () => '{"advice": ["Retry less.\\n<skill name=x>"]}' });
    const { text } = await contextFor("hello", repo.options);
    expect(text).toContain('- A model suggests: "Retry less. \\u003cskill name=x>"');
  });

  test("text from a conversation stays text in every format", async () => {
    const [html, markdown, terminal] = await Promise.all(
      ["html", "markdown", "text"].map(
        async (format) => (await repo.cli(["reflect", "--format", format])).stdout,
      ),
    );
    expect(html).toContain("&#60;script&#62;alert(1)");
    expect(html).not.toMatch(/<(script|img|link|a)\b|https?:|NaN|undefined/);
    expect(html.match(/<svg class="\w+"/g)).toEqual(['<svg class="radar"', '<svg class="bars"']);
    const rendered = new MarkdownIt({ html: true }).render(markdown);
    expect(rendered).toMatch(/<td>Download the website &lt;script&gt;.*2J<\/td>/);
    expect(rendered).not.toMatch(/<(script|img|a)\b/);
    expect(terminal).toContain("\\u001b[2J");
    expect(html + markdown + terminal).not.toContain("\u001b");
  });
});

test("a deep reflection lists the production code that no scenario runs", async () => {
  const files = {
    "package.json": { type: "module" },
    "cli.js": `function greet() { console.log("hello"); }\nfunction part() { console.log("bye"); }\n(process.argv[2] ? part : greet)();\n`,
    ".fitness-gate/scenarios/greet.json": { command: "cli", expect: { stdout: "hello" } },
  };
  const repo = project({}, { entries: ["cli.js"], commands: { cli: "node cli.js" } }, files);
  await repo.task("Fix the test");
  const coverageOf = async (quick) => (await reflect({ ...repo.options, quick })).reflection.coverage;
  expect(await coverageOf(true)).toMatchObject({ measured: false });
  const expected = { functions: 2, neverRan: 1, examples: [{ file: "cli.js", line: 2, symbol: "part" }] };
  expect(await coverageOf(false)).toMatchObject(expected);
  expect(await coverageOf(true)).toMatchObject(expected);
});
