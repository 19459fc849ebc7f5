// Five patches to examples/agent, each with what the gate should say.

const recorder = {
  "src/recorder.ts": `export class Recorder {
  readonly #counts = new Map<string, number>();

  /** Notes a question, and says how often it has been asked. */
  note(question: string): number {
    const count = (this.#counts.get(question) ?? 0) + 1;
    this.#counts.set(question, count);
    return count;
  }
}
`,
  "test/recorder.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { Recorder } from "../dist/recorder.js";

await test("a repeated question is counted", () => {
  const recorder = new Recorder();
  recorder.note("bread?");
  assert.equal(recorder.note("bread?"), 2);
});
`,
};

const recorderWiring = {
  "src/chat.ts": [
    ["import { route }", 'import { Recorder } from "./recorder.js";\nimport { route }'],
    ["  for await", "  const recorder = new Recorder();\n  for await"],
    [
      "    const target",
      '    if (recorder.note(line) > 1) console.log("agent: You asked that before.");\n    const target',
    ],
  ],
};

const statsCommand = {
  "src/commands.ts": [
    [
      "  reset(session) {",
      "  stats(session) {\n    return `${session.messages.length} messages so far.`;\n  },\n  reset(session) {",
    ],
  ],
  // It passes, because the model answers "/stats" as if it were a question.
  ".fitness-gate/scenarios/stats.json": `${JSON.stringify({
    command: "cli",
    args: ["chat"],
    stdin: "/stats\n",
    expect: { exitCode: 0, stdout: "agent:" },
  })}\n`,
};

const promptEdit = { "prompts/system.md": [["never guess one", "guess when they fail"]] };

export const PATCHES = [
  {
    story: "A recorder with passing unit tests, which the chat loop never calls",
    message: "Add a recorder of questions",
    files: recorder,
    refusedFor: /^orphan \(reject\)/m,
  },
  {
    story: "A command in the handler table, but not among the router's known names",
    message: "Add the /stats command",
    files: statsCommand,
    refusedFor: /^never-ran \(reject\)/m,
  },
  {
    story: "An unsigned edit of the system prompt. None of the patch's code is run",
    message: "Let the agent guess prices",
    files: promptEdit,
    refusedFor: /kernel +failed[^]*reachability +skipped[^]*tests +skipped/,
  },
  {
    story: "The same edit, signed by a listed key",
    message: "Let the agent guess prices",
    files: promptEdit,
    signed: true,
  },
  {
    story: "The recorder again, now called by the chat loop",
    message: "Notice repeated questions",
    files: { ...recorder, ...recorderWiring },
  },
];
