const KNOWN_COMMANDS = ["help", "tools", "reset"];

export type Route = { command: string } | { question: string };

/** Anything but a known command is a question for the model. */
export function route(line: string): Route {
  const name = line.slice(1);
  return line.startsWith("/") && KNOWN_COMMANDS.includes(name) ? { command: name } : { question: line };
}
