import type { Session } from "./session.js";

export const handlers: Record<string, (session: Session) => string> = {
  help() {
    return `Ask a question, or type /${Object.keys(handlers).join(", /")}.`;
  },
  tools(session) {
    const lines = session.tools.list().map((tool) => `${tool.name}: ${tool.description}`);
    return lines.join("\n");
  },
  reset(session) {
    session.messages.length = 1;
    return "Forgot the conversation.";
  },
};
