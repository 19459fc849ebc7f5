import type { Command } from "../command.js";

export const repairCommands: Command[] = [
  {
    usage: "mcp",
    summary: "Serve the self-repair tools over standard input and output",
    load: async () => (await import("../repair/mcp.js")).mcp,
  },
  {
    usage: "supervise",
    summary: "Keep the agent named after -- running, on code that passed the gate",
    rest: true,
    options: {
      trust: { type: "string", describe: "A commit that you vouch for; only later ones must have passed" },
    },
    load: async () => (await import("../repair/supervise.js")).supervise,
    subcommands: [
      {
        usage: "cancel",
        summary: "Cancel a restart or exit that has not taken effect yet",
        load: async () => (await import("../repair/supervise.js")).cancel,
      },
    ],
  },
];
