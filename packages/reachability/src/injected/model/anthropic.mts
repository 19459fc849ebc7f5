// Anthropic's Messages API. A message is a list of blocks, and a stream starts, fills and stops each in turn.
import { joinText, pieces, TOKENS, type Completion, type Format } from "./format.mjs";

type Block =
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "text"; text: string }
  | { type: "tool_use"; id: string; name: string; input: unknown };

interface Delta {
  type: string;
  thinking?: string;
  signature?: string;
  text?: string;
  partial_json?: string;
}

interface Event {
  index?: number;
  content_block?: Block;
  delta?: Delta;
}

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const usage = {
  input_tokens: TOKENS.input,
  output_tokens: TOKENS.output,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
};

export const anthropic: Format<{ content: Block[] }, Event> = {
  name: "Anthropic's",
  path: /\/messages$/,

  write(completion, { body }) {
    const { id, model, calls } = completion;
    const head = { id: `msg_${id}`, type: "message", role: "assistant", model, usage };
    const stop = { stop_reason: calls.length > 0 ? "tool_use" : "end_turn", stop_sequence: null };
    const content = blocksOf(completion);
    if (!body.stream) return { json: { ...head, content, ...stop } };
    const blocks = content
      .map(split)
      .flatMap(([content_block, deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]);
    return {
      events: [
        { type: "message_start", message: { ...head, content: [], stop_reason: null, stop_sequence: null } },
        ...blocks,
        { type: "message_delta", delta: stop, usage },
        { type: "message_stop" },
      ],
    };
  },

  writeError(message, status) {
    const type = ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error");
    return { type: "error", error: { type, message } };
  },

  readBody: ({ content }) => ({
    think: joinText(content, (it) => (it.type === "thinking" ? it.thinking : "")),
    say: joinText(content, (it) => (it.type === "text" ? it.text : "")),
    calls: content.flatMap((it) =>
      it.type === "tool_use" ? [{ name: it.name, input: JSON.stringify(it.input) }] : [],
    ),
  }),

  readEvents: (events) => ({
    think: joinText(events, (it) => it.delta?.thinking),
    say: joinText(events, (it) => it.delta?.text),
    calls: events.flatMap(({ index, content_block: block }) => {
      if (block?.type !== "tool_use") return [];
      const input = joinText(events, (it) => (it.index === index ? it.delta?.partial_json : ""));
      return [{ name: block.name, input: input || JSON.stringify(block.input) }];
    }),
  }),
};

function blocksOf({ think, say, calls }: Completion): Block[] {
  const blocks: Block[] = [];
  if (think) blocks.push({ type: "thinking", thinking: think, signature: "scripted" });
  if (say || calls.length === 0) blocks.push({ type: "text", text: say });
  for (const { id, name, input } of calls)
    blocks.push({ type: "tool_use", id: `toolu_${id}`, name, input: JSON.parse(input) });
  return blocks;
}

/** The empty block with which a stream begins, and the deltas that fill it. */
function split(block: Block): [Block, Delta[]] {
  switch (block.type) {
    case "thinking": {
      const deltas = pieces(block.thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
      return [
        { ...block, thinking: "", signature: "" },
        [...deltas, { type: "signature_delta", signature: block.signature }],
      ];
    }
    case "text":
      return [{ ...block, text: "" }, pieces(block.text).map((text) => ({ type: "text_delta", text }))];
    case "tool_use": {
      const json = pieces(JSON.stringify(block.input));
      return [
        { ...block, input: {} },
        json.map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ];
    }
  }
}
