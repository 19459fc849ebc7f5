// OpenAI's Chat Completions, which most other providers and local servers also speak.
import { joinText, pieces, TOKENS, type Answer, type Format, type ToolCall } from "./format.mjs";

interface Message {
  content?: string | null;
  refusal?: string | null;
  /** OpenAI sends no reasoning here. Compatible servers use one of these two names. */
  reasoning_content?: string | null;
  reasoning?: string | null;
  tool_calls?: { index?: number; function?: { name?: string; arguments?: string } }[] | null;
}

interface Chunk {
  choices?: { index?: number; delta?: Message }[];
}

const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: TOKENS.total };

export const openaiChat: Format<{ choices: [{ message: Message }] }, Chunk> = {
  name: "OpenAI's chat",
  path: /\/chat\/completions$/,

  write({ id, model, think, say, calls }, { body }) {
    const head = { id: `chatcmpl-${id}`, created: 0, model };
    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const toolCalls = calls.map((call) => ({
      id: `call_${call.id}`,
      type: "function",
      function: { name: call.name, arguments: call.input },
    }));
    if (!body.stream) {
      const message = {
        role: "assistant",
        content: say === "" && calls.length > 0 ? null : say,
        refusal: null,
        ...(think && { reasoning_content: think }),
        ...(calls.length > 0 && { tool_calls: toolCalls }),
      };
      const choices = [{ index: 0, message, finish_reason, logprobs: null }];
      return { json: { ...head, object: "chat.completion", choices, usage } };
    }
    const deltas = [
      { role: "assistant", content: "" },
      ...pieces(think).map((reasoning_content) => ({ reasoning_content })),
      ...pieces(say).map((content) => ({ content })),
      ...toolCalls.flatMap((call, index) => [
        { tool_calls: [{ index, ...call, function: { ...call.function, arguments: "" } }] },
        ...pieces(call.function.arguments).map((it) => ({
          tool_calls: [{ index, function: { arguments: it } }],
        })),
      ]),
    ];
    const chunk = { ...head, object: "chat.completion.chunk" };
    return {
      events: [
        ...deltas.map((delta) => ({ ...chunk, choices: [{ index: 0, delta, finish_reason: null }] })),
        { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
        "[DONE]",
      ],
    };
  },

  writeError(message, status) {
    const type =
      status === 429 ? "rate_limit_error" : status < 500 ? "invalid_request_error" : "server_error";
    return { error: { message, type, param: null, code: null } };
  },

  readBody: ({ choices }) => readDeltas([choices[0].message]),

  readEvents(chunks) {
    const first = chunks.flatMap(({ choices = [] }) => choices.filter(({ index }) => !index));
    return readDeltas(first.map(({ delta = {} }) => delta));
  },
};

function readDeltas(deltas: Message[]): Answer {
  const calls: ToolCall[] = [];
  const byIndex = new Map<number | undefined, ToolCall>();
  for (const { index, function: { name, arguments: input } = {} } of deltas.flatMap(
    (it) => it.tool_calls ?? [],
  )) {
    // A call without an index is whole, or begins with its name.
    if (!byIndex.has(index) || (index === undefined && name)) {
      calls.push({ name: name ?? "", input: "" });
      byIndex.set(index, calls.at(-1)!);
    }
    byIndex.get(index)!.input += input ?? "";
  }
  return {
    think: joinText(deltas, (it) => it.reasoning_content ?? it.reasoning),
    say: joinText(deltas, (it) => it.content || it.refusal),
    calls,
  };
}
