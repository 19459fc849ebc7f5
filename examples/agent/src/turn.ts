import { randomUUID } from "node:crypto";
import { contextFor, recordTask } from "fitness-gate/evolution";
import type { Message } from "./model.js";
import type { Session } from "./session.js";

const MOST_ROUNDS = 8;

interface Ending {
  reply: string;
  success: boolean;
  rounds: number;
}

/** Answers one question with what earlier tasks have taught, and records it for later ones. */
export async function answer(session: Session, question: string): Promise<string> {
  const task = randomUUID();
  const context = await contextFor(question);
  session.messages.push({ role: "user", text: question });
  const { reply, success, rounds } = await converse(session, task, context.text);
  await recordTask({ input: question, success, rounds, task });
  const skills = context.skills.map(({ name }) => ` [skill: ${name}]`);
  return reply + skills.join("");
}

/** Lets the model call tools until it has an answer. */
async function converse({ model, tools, messages }: Session, task: string, context: string): Promise<Ending> {
  // The context is for this turn alone, so it stays out of the history.
  const preface: Message[] = context ? [{ role: "system", text: context }] : [];
  let success = true;
  for (let rounds = 1; rounds <= MOST_ROUNDS; rounds++) {
    const move = model([...preface, ...messages]);
    if ("say" in move) {
      messages.push({ role: "assistant", text: move.say });
      return { reply: move.say, success, rounds };
    }
    const result = await tools.call(move.tool, move.input, task);
    success = result.ok;
    messages.push({ role: "tool", text: result.text });
  }
  return { reply: "I could not finish that.", success: false, rounds: MOST_ROUNDS };
}
