import { join } from "node:path";
import { Agent, Runner, setTracingDisabled, Usage } from "@openai/agents";
import { streamText } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV3 } from "ai/test";
import { createSelfRepair } from "fitness-gate/self-repair";
import { beforeAll, expect, test } from "vitest";
import { forAgents, forAi } from "../fixtures/sdks/tools.js";
import { ROOT, run } from "../support/index.js";
import { agentRepo } from "./support.js";

const PRICE = /^{"name":"tea","price":3,"hasSignal":true}\n\[source: price#\d+\]$/;
const { signal } = new AbortController();

let repo, kit;
beforeAll(async () => {
  repo = agentRepo();
  kit = await createSelfRepair({ cwd: repo.dir });
});

const resultsOf = (task) =>
  repo
    .ledger()
    .list({ kind: "result", task })
    .map((it) => `${it.subject} ${it.status}`)
    .sort();

test("the tools type-check in both SDKs without a cast", async () => {
  const { status, stdout } = await run(join(ROOT, "node_modules/.bin/tsc"), [
    "--project",
    join(ROOT, "tests/fixtures/sdks"),
  ]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

test("ai runs them, with its context, its signal and a generator's progress", async () => {
  const calls = { price: { name: "tea" }, tool_audit: { action: "get_stats" } };
  const parts = [
    ...Object.entries(calls).map(([name, input]) => ({
      type: "tool-call",
      toolCallId: name,
      toolName: name,
      input: JSON.stringify(input),
    })),
    { type: "finish", finishReason: { unified: "tool-calls" }, usage: { inputTokens: {}, outputTokens: {} } },
  ];
  const model = new MockLanguageModelV3({ doStream: { stream: convertArrayToReadableStream(parts) } });
  const options = { abortSignal: signal, experimental_context: { task: "ai" } };
  const outputs = [];
  for await (const part of streamText({ model, tools: forAi(kit), prompt: "Tea?", ...options }).fullStream)
    if (part.type === "tool-result" && part.toolName === "price") outputs.push(part.output);

  expect(outputs[0]).toEqual({ status: "looking", apiKey: "[masked]" });
  expect(outputs.at(-1).text).toMatch(PRICE);
  expect(resultsOf("ai")).toEqual(["price ok", "tool_audit ok"]);
  expect(model.doStreamCalls[0].tools[0].inputSchema).toEqual(kit.tools[0].inputSchema);
});

test("@openai/agents runs them in strict mode, with its context and its signal", async () => {
  setTracingDisabled(true);
  const call = (name, input) => ({
    type: "function_call",
    callId: name,
    name,
    arguments: JSON.stringify(input),
  });
  const turns = [
    // In strict mode, a model sends null for what it leaves out.
    [
      call("price", { name: "tea" }),
      call("tool_audit", { action: "get_recent_errors", id: null, since: null }),
    ],
    [
      {
        type: "message",
        role: "assistant",
        status: "completed",
        content: [{ type: "output_text", text: "3" }],
      },
    ],
  ];
  const requests = [];
  const model = {
    getResponse: async (request) => ({ usage: new Usage(), output: turns[requests.push(request) - 1] }),
  };
  const agent = new Agent({ name: "shop", model, tools: forAgents(kit) });
  await new Runner({ tracingDisabled: true }).run(agent, "Tea?", { signal, context: { task: "agents" } });

  const { output } = requests[1].input.find(
    (it) => it.type === "function_call_result" && it.name === "price",
  );
  expect(JSON.parse(output.text).text).toMatch(PRICE);
  expect(resultsOf("agents")).toEqual(["price ok", "tool_audit ok"]);
  expect(requests[0].tools.map(({ strict }) => strict)).not.toContain(false);
});
