import type { Command } from "../command.js";

export const hookCommands: Command[] = [
  {
    usage: "pre-push [remote] [url]",
    summary: "Judge a push before it leaves; reads git's protocol from standard input",
    load: async () => (await import("../gate/pre-push.js")).prePush,
  },
];
