import type { Session } from "./session.js";

const MOST_ROUNDS = 8;

/** Lets the model call tools until it has an answer. */
export async function answer(session: Session, question: string): Promise<string> {
  const { model, tools, messages } = session;
  messages.push({ role: "user", text: question });
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const move = model(messages);
    if ("say" in move) {
      messages.push({ role: "assistant", text: move.say });
      return move.say;
    }
    const result = await tools.call(move.tool, move.input);
    messages.push({ role: "tool", text: result.text });
  }
  return "I could not finish that.";
}
