// Gemini's generateContent. A stream is a series of whole responses, each with some of the parts.
import { joinText, pieces, TOKENS, type Answer, type Format } from "./format.mjs";

interface Part {
  text?: string;
  thought?: boolean;
  functionCall?: { id?: string; name: string; args?: unknown };
}

interface Response {
  candidates?: { content?: { parts?: Part[] } }[];
}

const ERROR_STATUSES: Record<number, string> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
  504: "DEADLINE_EXCEEDED",
};

const usageMetadata = {
  promptTokenCount: TOKENS.input,
  candidatesTokenCount: TOKENS.output,
  totalTokenCount: TOKENS.total,
};

export const gemini: Format<Response | Response[], Response> = {
  name: "Gemini's",
  path: /:(generateContent|streamGenerateContent)$/,

  write({ id, model, think, say, calls }, { url }) {
    const isStream = url.pathname.endsWith(":streamGenerateContent");
    const split = isStream ? pieces : (text: string): string[] => (text ? [text] : []);
    const parts: Part[] = [
      ...split(think).map((text) => ({ text, thought: true })),
      ...split(say).map((text) => ({ text })),
      ...calls.map(({ id, name, input }) => ({
        functionCall: { id, name, args: JSON.parse(input) as unknown },
      })),
    ];
    if (parts.length === 0) parts.push({ text: "" });
    const responseOf = (parts: Part[], isLast: boolean): Record<string, unknown> => ({
      candidates: [{ index: 0, content: { role: "model", parts }, ...(isLast && { finishReason: "STOP" }) }],
      usageMetadata,
      modelVersion: /\/models\/([^/]+):\w+$/.exec(url.pathname)?.[1] ?? model,
      responseId: id,
    });
    if (!isStream) return { json: responseOf(parts, true) };
    const events = parts.map((part, at) => responseOf([part], at === parts.length - 1));
    return url.searchParams.get("alt") === "sse" ? { events } : { json: events };
  },

  writeError(message, code) {
    return {
      error: {
        code,
        message,
        status: ERROR_STATUSES[code] ?? (code < 500 ? "INVALID_ARGUMENT" : "INTERNAL"),
      },
    };
  },

  readBody: (body) => readResponses([body].flat()),

  readEvents: readResponses,
};

function readResponses(responses: Response[]): Answer {
  const parts = responses.flatMap(({ candidates }) => candidates?.[0]?.content?.parts ?? []);
  return {
    think: joinText(parts, (it) => (it.thought ? it.text : "")),
    say: joinText(parts, (it) => (it.thought ? "" : it.text)),
    calls: parts.flatMap(({ functionCall: call }) =>
      call ? [{ name: call.name, input: JSON.stringify(call.args ?? {}) }] : [],
    ),
  };
}
