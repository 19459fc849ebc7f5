import type { Message, Move } from "./model.js";

type Step = (results: readonly string[]) => Move;

const call = (tool: string, input: object): Move => ({ tool, input: JSON.stringify(input) });
const submit = (reason: string, edits: object[]): Move =>
  call("self_modify", { action: "submit", reason, edits });
const restart = (reason: string): Move => call("self_control", { action: "restart", reason });

// This script is part of the agent's source, where a string that names a module counts as a use of it.
const helperBeside = (place: string): object => ({
  path: place.split(":")[0].replace("price", "priced"),
  new: "export function isPriced(text: string): boolean {\n  return /\\d/.test(text);\n}\n",
});

/** Each step takes what it needs from the results before it, as a model would. */
const FIX: Step[] = [
  () => call("tool_audit", { action: "err" }),
  ([audit]) => call("log_viewer", { action: "search", pattern: /(\w+Error)/.exec(audit)![1], context: 0 }),
  ([, log]) => call("codebase_search", { action: "symbol", symbol: /\\n +at (\w+)/.exec(log)![1] }),
  ([, , place]) => call("codebase_search", { action: "read", path: place.split(":")[0] }),
  // The usual mistake: the fix is written, and nothing calls it.
  ([, , place]) => submit("Recognise a price that has no number", [helperBeside(place)]),
  ([, , place]) => {
    const path = place.split(":")[0];
    const answer = "    return `${item} costs";
    return submit("Say so when an item has no price", [
      helperBeside(place),
      {
        path,
        old: "import type { Tool }",
        new: 'import { isPriced } from "./priced.js";\nimport type { Tool }',
      },
      {
        path,
        old: answer,
        new: `    if (!isPriced(price)) return \`\${item} has no price today.\`;\n${answer}`,
      },
    ]);
  },
  () => restart("Bring up the fixed price tool"),
];

const status: Step = () => call("self_control", { action: "status" });
const signWith = (path: string, name: string): object => ({
  path,
  old: "${await answer(line)}`",
  new: "${await answer(line)} (${" + name + "})`",
});

/** No scenario starts serve.ts, so the gate cannot see that this patch crashes at the first answer. */
const SIGN: Step[] = [
  () =>
    submit("Sign answers with the shop's name", [
      signWith("src/serve.ts", "process.env.NAME_OF_THE_SHOP!.trim()"),
    ]),
  () => restart("Bring up the signature"),
];

/** The status names the commit that failed, and its stack trace names the file. */
const failedCommit = (status: string): string => /Rolled back from (\w+)/.exec(status)![1];
const failedSource = (status: string): string => `src/${/ at .*dist\/(\w+)\.js/.exec(status)![1]}.ts`;

const RECOVER: Step[] = [
  status,
  () => call("self_modify", { action: "history", limit: 3 }),
  ([status]) => call("self_modify", { action: "diff", commit: failedCommit(status) }),
  ([status]) => call("self_modify", { action: "revert", commit: failedCommit(status), reason: "It crashes" }),
  ([status]) =>
    submit("Sign answers, also where the shop has no name", [
      signWith(failedSource(status), 'process.env.NAME_OF_THE_SHOP ?? "the shop"'),
    ]),
];

const RESUME: Step[] = [
  status,
  ([status]) =>
    call("self_control", { action: "resume", request: /Request (\w+) .* is approved/.exec(status)![1] }),
  () => restart("Bring up the corrected signature"),
];

const SCRIPTS: [RegExp, Step[]][] = [
  [/fix/i, FIX],
  [/sign/i, SIGN],
  [/what happened/i, RECOVER],
  [/go on/i, RESUME],
];

/** The scripted model's part in a repair. It leaves every other question to the shop's. */
export function repairModel(messages: readonly Message[]): Move | undefined {
  const question = messages.findLast(({ role }) => role === "user")!.text;
  const steps = SCRIPTS.find(([trigger]) => trigger.test(question))?.[1];
  const results = messages.filter(({ role }) => role === "tool").map(({ text }) => text);
  return (
    steps && (steps[results.length]?.(results) ?? { say: `Done. ${results.at(-1)!.split("\n").at(-1)}` })
  );
}
