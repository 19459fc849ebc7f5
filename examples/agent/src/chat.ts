import { createInterface } from "node:readline";
import { handlers } from "./commands.js";
import { route } from "./router.js";
import { createSession } from "./session.js";
import { answer } from "./turn.js";

export async function chat(): Promise<void> {
  const session = createSession();
  for await (const typed of createInterface({ input: process.stdin })) {
    const line = typed.trim();
    if (line === "") continue;
    const target = route(line);
    const reply = "command" in target ? handlers[target.command](session) : await answer(session, line);
    console.log(`agent: ${reply}`);
  }
}
