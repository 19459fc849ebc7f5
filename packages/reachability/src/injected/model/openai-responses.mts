// OpenAI's Responses API. A response is a list of items, and a stream announces, fills and closes each in turn.
import { joinText, pieces, TOKENS, type Answer, type Completion, type Format } from "./format.mjs";
import { openaiChat } from "./openai-chat.mjs";

interface Part {
  type: string;
  text?: string;
  refusal?: string;
  annotations?: [];
}

type Item = { id: string; status?: string } & (
  | { type: "reasoning"; summary: Part[] }
  | { type: "message"; role: "assistant"; content: Part[] }
  | { type: "function_call"; call_id: string; name: string; arguments: string }
);

type Event = { type: string; item?: Item } & Record<string, unknown>;

const usage = {
  input_tokens: TOKENS.input,
  input_tokens_details: { cached_tokens: 0 },
  output_tokens: TOKENS.output,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: TOKENS.total,
};

export const openaiResponses: Format<{ output: Item[] }, Event> = {
  name: "OpenAI's responses",
  path: /\/responses$/,

  write(completion, { body }) {
    const { id, model } = completion;
    const head = {
      id: `resp_${id}`,
      object: "response",
      created_at: 0,
      model,
      error: null,
      incomplete_details: null,
    };
    const output = itemsOf(completion);
    const response = { ...head, status: "completed", output, usage };
    if (!body.stream) return { json: response };
    const started = { ...head, status: "in_progress", output: [], usage: null };
    const events = [
      { type: "response.created", response: started },
      { type: "response.in_progress", response: started },
      ...output.flatMap((item, output_index) => eventsOf(item).map((event) => ({ ...event, output_index }))),
      { type: "response.completed", response },
    ];
    return { events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
  },

  writeError: (message, status) => openaiChat.writeError(message, status),

  readBody: ({ output }) => readItems(output),

  readEvents: (events) =>
    readItems(events.flatMap(({ type, item }) => (type === "response.output_item.done" ? [item!] : []))),
};

function itemsOf({ id, think, say, calls }: Completion): Item[] {
  const items: Item[] = [];
  const status = "completed";
  if (think)
    items.push({ type: "reasoning", id: `rs_${id}`, summary: [{ type: "summary_text", text: think }] });
  if (say || calls.length === 0) {
    const content: Part[] = [{ type: "output_text", text: say, annotations: [] }];
    items.push({ type: "message", id: `msg_${id}`, status, role: "assistant", content });
  }
  for (const { id, name, input } of calls) {
    items.push({
      type: "function_call",
      id: `fc_${id}`,
      status,
      call_id: `call_${id}`,
      name,
      arguments: input,
    });
  }
  return items;
}

function eventsOf(item: Item): Event[] {
  const around = (empty: Item, events: Event[]): Event[] => [
    { type: "response.output_item.added", item: { ...empty, status: "in_progress" } },
    ...events.map((event) => ({ ...event, item_id: item.id })),
    { type: "response.output_item.done", item },
  ];
  switch (item.type) {
    case "reasoning":
      return around(
        { ...item, summary: [] },
        partEvents(item.summary[0]!, "reasoning_summary_part", "reasoning_summary_text", {
          summary_index: 0,
        }),
      );
    case "message":
      return around(
        { ...item, content: [] },
        partEvents(item.content[0]!, "content_part", "output_text", { content_index: 0 }),
      );
    case "function_call":
      return around({ ...item, arguments: "" }, [
        ...pieces(item.arguments).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
        { type: "response.function_call_arguments.done", name: item.name, arguments: item.arguments },
      ]);
  }
}

function partEvents(part: Part, partName: string, textName: string, index: Record<string, number>): Event[] {
  return [
    { type: `response.${partName}.added`, part: { ...part, text: "" } },
    ...pieces(part.text!).map((delta) => ({ type: `response.${textName}.delta`, delta })),
    { type: `response.${textName}.done`, text: part.text },
    { type: `response.${partName}.done`, part },
  ].map((event) => ({ ...event, ...index }));
}

function readItems(items: Item[]): Answer {
  const textOf = (parts: Part[]): string => joinText(parts, (it) => it.text ?? it.refusal);
  return {
    think: joinText(items, (it) => (it.type === "reasoning" ? textOf(it.summary) : "")),
    say: joinText(items, (it) => (it.type === "message" ? textOf(it.content) : "")),
    calls: items.flatMap((it) =>
      it.type === "function_call" ? [{ name: it.name, input: it.arguments }] : [],
    ),
  };
}
