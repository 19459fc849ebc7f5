import { expect, test } from "vitest";
import { blocking } from "../support/index.js";
import { judge, measure, project, scenario } from "./support.js";

const CLI = `
import { tools } from "./tools.js";
const messages = [{ role: "user", content: "What is the weather in Oslo?" }];
if (process.argv[2] === "openai") {
  const client = new (await import("openai")).default();
  const first = await client.chat.completions.stream({ model: "m", messages }).finalMessage();
  const [{ id, function: call }] = first.tool_calls;
  messages.push(first, { role: "tool", tool_call_id: id, content: tools[call.name](JSON.parse(call.arguments)) });
  console.log((await client.chat.completions.create({ model: "m", messages })).choices[0].message.content);
} else {
  const client = new (await import("@anthropic-ai/sdk")).default();
  const { content } = await client.messages.stream({ model: "m", max_tokens: 9, messages }).finalMessage();
  const result = { type: "tool_result", tool_use_id: content[0].id, content: tools[content[0].name](content[0].input) };
  messages.push({ role: "assistant", content }, { role: "user", content: [result] });
  console.log((await client.messages.create({ model: "m", max_tokens: 9, messages })).content[0].text);
}`;
const tools = (more = "") => `export const tools = {\n  clock: ({ city }) => "noon in " + city,\n${more}};`;

const chunk = (delta, finish_reason = null) => ({
  id: "c",
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, finish_reason }],
});
const openai = (name, result) => ({
  args: ["openai"],
  model: [
    {
      path: "/chat/completions",
      events: [
        chunk({
          role: "assistant",
          tool_calls: [{ index: 0, id: "1", type: "function", function: { name, arguments: '{"city":' } }],
        }),
        chunk({ tool_calls: [{ index: 0, function: { arguments: '"Oslo"}' } }] }, "tool_calls"),
        "[DONE]",
      ],
    },
    { expect: result, json: { choices: [{ message: { role: "assistant", content: "Here you are." } }] } },
  ],
  expect: { stdout: "Here you are." },
});
const anthropic = (name, result) => ({
  args: ["anthropic"],
  model: [
    {
      path: "/v1/messages",
      events: [
        {
          type: "message_start",
          message: { id: "m", type: "message", role: "assistant", content: [], usage: {} },
        },
        {
          type: "content_block_start",
          index: 0,
          content_block: { type: "tool_use", id: "1", name, input: {} },
        },
        {
          type: "content_block_delta",
          index: 0,
          delta: { type: "input_json_delta", partial_json: '{"city":"Oslo"}' },
        },
        { event: "content_block_stop", data: { type: "content_block_stop", index: 0 } },
        { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 1 } },
        { type: "message_stop" },
      ],
    },
    { expect: result, json: { content: [{ type: "text", text: "Here you are." }] } },
  ],
  expect: { stdout: "Here you are." },
});

test("a streamed tool call makes a new tool run, through either real client", async () => {
  const files = {
    "src/cli.js": CLI,
    "src/tools.js": tools(),
  };
  const repo = project(
    files,
    { scenarios: { modelUrl: ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"] } },
    { tools: true },
  );
  repo.commit({
    "src/tools.js": tools(
      '  weather: ({ city }) => "rain in " + city,\n  tide: ({ city }) => "ebb in " + city,\n',
    ),
    ...scenario("weather", openai("weather", "rain in Oslo")),
  });
  expect(blocking(await judge(repo))).toEqual(["never-ran src/tools.js#tools.tide"]);
  repo.commit(scenario("tide", anthropic("tide", "ebb in Oslo")));
  expect(await judge(repo)).toMatchObject({ verdict: "approve", findings: [] });
});

test("a request that the script does not foresee, or a reply that nobody asks for, fails the scenario", async () => {
  const cli = `
    import { request } from "node:http";
    request(process.env.MODEL + "/ask", { method: "POST" }, (response) => response.pipe(process.stdout)).end("question");`;
  const scripted = (name, model) => scenario(name, { model, expect: { stdout: "answer" } });
  const repo = project({
    "src/cli.js": cli,
    ...scripted("extra", []),
    ...scripted("other", [{ expect: "riddle", body: "answer" }]),
    ...scripted("unused", [{ body: "answer" }, { body: "more" }]),
  });
  const { scenarios } = await measure(repo, { scenarios: { modelUrl: "MODEL" } });
  expect(scenarios.map((it) => it.problem)).toEqual([
    "made model request 1 (POST /ask), which has no scripted reply",
    'made model request 1 (POST /ask), which lacks "riddle" in its body',
    "left 1 of its model replies unused",
  ]);
  expect((await measure(repo)).results.extra.problem).toContain("`scenarios.modelUrl` names no variable");
});
