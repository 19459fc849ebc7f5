export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

export type Move = { say: string } | { tool: string; input: string };
export type Model = (messages: readonly Message[]) => Move;

const SCRIPT = [
  { question: /(?:price of|how much (?:is|are)) (?:the )?(\w+)/i, tool: "price" },
  { question: /what do you sell|in stock/i, tool: "stock" },
];

/** Stands where a language model would, so that the agent needs no key and always answers alike. */
export const scriptedModel: Model = (messages) => {
  const last = messages.at(-1)!;
  if (last.role === "tool") return { say: last.text };
  for (const { question, tool } of SCRIPT) {
    const match = question.exec(last.text);
    if (match) return { tool, input: match[1]?.toLowerCase() ?? "" };
  }
  return followSkill(messages, last.text) ?? { say: "I can tell you what we sell, and what it costs." };
};

/** For a question that the script does not know: a skill's first step, on the question's last word. */
function followSkill([first]: readonly Message[], question: string): Move | undefined {
  const tool = /^<skill [^]*?^1\. Call the `(\w+)` tool/m.exec(first!.text)?.[1];
  return tool ? { tool, input: /(\w+)\W*$/.exec(question)?.[1]?.toLowerCase() ?? "" } : undefined;
}
