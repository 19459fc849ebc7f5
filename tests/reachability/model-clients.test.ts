import { expect, test } from "vitest";
import { blocking, cli } from "../support/index.js";
import { project, scenario } from "./support.js";

// Each client finds the stub and its key in the environment, and calls a tool of its own table.
const CLI = `
import { tools } from "./tools.js";
const client = process.argv[2];
const run = (name, input) => tools[client][name](input);
const messages = [{ role: "user", content: "Is it wet?" }];
if (client === "openai") {
  const { completions } = new (await import("openai")).default().chat;
  const first = await completions.stream({ model: "m", messages }).finalMessage();
  const [{ id, function: call }] = first.tool_calls;
  messages.push(first, { role: "tool", tool_call_id: id, content: run(call.name, JSON.parse(call.arguments)) });
  console.log((await completions.create({ model: "m", messages })).choices[0].message.content);
} else if (client === "anthropic") {
  const api = new (await import("@anthropic-ai/sdk")).default().messages;
  const { content } = await api.stream({ model: "m", max_tokens: 9, messages }).finalMessage();
  const result = { type: "tool_result", tool_use_id: content[0].id, content: run(content[0].name, content[0].input) };
  messages.push({ role: "assistant", content }, { role: "user", content: [result] });
  console.log((await api.create({ model: "m", max_tokens: 9, messages })).content[0].text);
} else if (client === "gemini") {
  const chat = new (await import("@google/genai")).GoogleGenAI({}).chats.create({ model: "m" });
  const [{ name, args }] = (await chat.sendMessage({ message: "Is it wet?" })).functionCalls;
  const message = { functionResponse: { name, response: { output: run(name, args) } } };
  for await (const { text } of await chat.sendMessageStream({ message })) process.stdout.write(text);
} else {
  const [{ streamText, jsonSchema, stepCountIs }, { openai }] = [await import("ai"), await import("@ai-sdk/openai")];
  const weather = { inputSchema: jsonSchema({ type: "object" }), execute: tools.ai.weather };
  console.log(await streamText({ model: openai("m"), messages, tools: { weather }, stopWhen: stepCountIs(2) }).text);
}`;

const CLIENTS = ["openai", "anthropic", "gemini", "ai"];
const SCRIPT = {
  model: [
    { call: "weather", input: { city: "Oslo" } },
    { expect: "rain in Oslo", say: "It rains." },
  ],
  expect: { stdout: "It rains." },
};

test("four real clients each run a new tool from the same script", async () => {
  const modelUrl = ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"];
  const files = { "src/cli.js": CLI, "src/tools.js": "export const tools = {};" };
  const repo = project(files, { scenarios: { modelUrl } }, { tools: true });
  const tables = [...CLIENTS, "unscripted"].map(
    (it) => `${it}: { weather: ({ city }) => "rain in " + city },`,
  );
  repo.commit({
    "src/tools.js": `export const tools = {\n${tables.join("\n")}\n};`,
    ...Object.assign({}, ...CLIENTS.map((it) => scenario(it, { args: [it], ...SCRIPT }))),
  });
  const { stdout } = await cli(repo.dir, ["check", "--only", "reachability", "--format", "json"]);
  expect(blocking(JSON.parse(stdout))).toEqual(["never-ran src/tools.js#tools.unscripted.weather"]);
});
