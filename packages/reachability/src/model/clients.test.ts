// The real clients, against the stub. Each runs the loop of an agent: ask, run the tools, send their results.
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, jsonSchema, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { startModelStub } from "../injected/model-stub.mjs";

const weather = ({ city = "here" }) => `rain in "${city}"`;
const openai = (url) => new OpenAI({ baseURL: url, apiKey: "k" });
const anthropic = (url) => new Anthropic({ baseURL: url, apiKey: "k" });
const google = (url) => new GoogleGenAI({ apiKey: "k", httpOptions: { baseUrl: url } });

async function chat(url, stream) {
  const { completions } = openai(url).chat;
  const request = { model: "m", messages: [{ role: "user", content: "Wet?" }] };
  for (;;) {
    const { choices } = await (stream
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    const [{ message, finish_reason }] = choices;
    if (finish_reason === "stop") return message.content;
    request.messages.push(message);
    for (const { id, function: call } of message.tool_calls)
      request.messages.push({ role: "tool", tool_call_id: id, content: weather(JSON.parse(call.arguments)) });
  }
}

async function responses(url, stream) {
  const client = openai(url).responses;
  const request = { model: "m", input: [{ role: "user", content: "Wet?" }] };
  for (;;) {
    const { output, output_text } = await (stream
      ? client.stream(request).finalResponse()
      : client.create(request));
    const calls = output.filter((it) => it.type === "function_call");
    if (calls.length === 0) return output_text;
    for (const { call_id, arguments: input } of calls)
      request.input.push({ type: "function_call_output", call_id, output: weather(JSON.parse(input)) });
  }
}

async function messages(url, stream) {
  const client = anthropic(url).messages;
  const request = { model: "m", max_tokens: 9, messages: [{ role: "user", content: "Wet?" }] };
  for (;;) {
    const { content, stop_reason } = await (stream
      ? client.stream(request).finalMessage()
      : client.create(request));
    if (stop_reason === "end_turn") return content.at(-1).text;
    const results = content
      .filter((it) => it.type === "tool_use")
      .map(({ id, input }) => ({ type: "tool_result", tool_use_id: id, content: weather(input) }));
    request.messages.push({ role: "assistant", content }, { role: "user", content: results });
  }
}

async function gemini(url, stream) {
  const session = google(url).chats.create({ model: "m" });
  for (let message = "Wet?"; ;) {
    const chunks = [];
    if (stream) for await (const chunk of await session.sendMessageStream({ message })) chunks.push(chunk);
    else chunks.push(await session.sendMessage({ message }));
    const calls = chunks.flatMap((it) => it.functionCalls ?? []);
    if (calls.length === 0) return chunks.map((it) => it.text ?? "").join("");
    message = calls.map(({ id, name, args }) => ({
      functionResponse: { id, name, response: { output: weather(args) } },
    }));
  }
}

const ai = (api) => async (url, stream) => {
  const request = {
    model: createOpenAI({ baseURL: url, apiKey: "k" })[api]("m"),
    prompt: "Wet?",
    tools: { weather: tool({ inputSchema: jsonSchema({ type: "object" }), execute: weather }) },
    stopWhen: stepCountIs(9),
  };
  if (!stream) return (await generateText(request)).text;
  const result = streamText({ ...request, onError() {} });
  for await (const part of result.fullStream) if (part.type === "error") throw part.error;
  return result.text;
};

async function stubOf(script) {
  const stub = await startModelStub(script);
  onTestFinished(() => stub.close());
  return stub;
}

const AGENTS = { chat, responses, messages, gemini, "ai chat": ai("chat"), "ai responses": ai("responses") };
const cases = Object.keys(AGENTS).flatMap((name) => [false, true].map((stream) => ({ name, stream })));

describe.each(cases)("$name, streamed: $stream", ({ name, stream }) => {
  test("runs the tools that one script calls", async () => {
    const stub = await stubOf([
      { expect: "Wet?", think: "I need the weather.", say: "Let me look.", call: "weather" },
      [
        { expect: 'rain in "here"', call: "weather", input: { city: "Oslo" } },
        { call: "weather", input: { city: "Tromsø" } },
      ],
      { expect: ['rain in "Oslo"', 'rain in "Tromsø"'], think: "Both.", say: "It rains 🌧\n\nin both." },
    ]);
    expect(await AGENTS[name](stub.url, stream)).toBe("It rains 🌧\n\nin both.");
    expect([stub.mismatch(), stub.unused()]).toEqual([undefined, 0]);
  });

  test("throws a scripted error, and does not retry it", async () => {
    const stub = await stubOf([{ error: "The prompt is too long." }]);
    await expect(AGENTS[name](stub.url, stream)).rejects.toThrow("The prompt is too long.");
    expect(stub.mismatch()).toBeUndefined();
  });
});

test.each(["chat", "messages", "ai responses"])(
  "%s retries a rate limit, which takes the next turn",
  async (name) => {
    const stub = await stubOf([{ error: "Slow down.", status: 429 }, { say: "Now." }]);
    expect(await AGENTS[name](stub.url, false)).toBe("Now.");
  },
);

test("model lists and token counts take no turn", async () => {
  const { url, ...stub } = await stubOf([{ say: "Still here." }]);
  expect((await openai(url).models.list()).data[0].id).toBe("scripted");
  expect((await anthropic(url).models.list()).data[0].id).toBe("scripted");
  expect((await google(url).models.list()).page[0].name).toBe("models/scripted");
  expect((await openai(url).models.retrieve("m")).id).toBe("m");
  expect((await google(url).models.get({ model: "m" })).name).toBe("models/m");
  const counts = [
    (await openai(url).responses.inputTokens.count({ model: "m", input: "Hi" })).input_tokens,
    (await anthropic(url).messages.countTokens({ model: "m", messages: [] })).input_tokens,
    (await google(url).models.countTokens({ model: "m", contents: "Hi" })).totalTokens,
  ];
  expect(counts).toEqual([10, 10, 10]);
  expect((await fetch(`${url}/health`)).status).toBe(404);
  expect(await chat(url, false)).toBe("Still here.");
  expect(stub.mismatch()).toBeUndefined();
});

test("a raw reply answers a side request if it names its path, or if the script has no turns", async () => {
  const list = { json: { data: [{ id: "mine" }] } };
  const listed = async (script) => (await openai((await stubOf(script)).url).models.list()).data[0].id;
  expect(await listed([list])).toBe("mine");
  expect(await listed([{ path: "/models", ...list }, { say: "Hi" }])).toBe("mine");
  expect(await listed([list, { say: "Hi" }])).toBe("scripted");
});

test.each([
  ["/embeddings", "{}", "is in no known format"],
  ["/chat/completions", "null", "has no JSON object as its body"],
  ["/chat/completions", "{", "has no JSON object as its body"],
  ["/chat/completions", '{"messages":["a question"]}', 'lacks "riddle" in its body'],
])("a turn refuses POST %s with %s", async (path, body, problem) => {
  const stub = await stubOf([[{ call: "a" }, { call: "b", expect: "riddle" }]]);
  expect((await fetch(stub.url + path, { method: "POST", body })).status).toBe(400);
  expect(stub.mismatch()).toContain(`made model request 1 (POST ${path}), which ${problem}`);
});
