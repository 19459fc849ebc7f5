import type { Command } from "../command.js";

export const hookCommands: Command[] = [
  {
    usage: "pre-push [remote] [url]",
    summary: "Judge a push before it leaves; reads git's protocol from standard input",
    options: {
      branch: { type: "string", describe: "The protected branch (default: the one that the policy names)" },
    },
    load: async () => (await import("../gate/pre-push.js")).prePush,
  },
  {
    usage: "stop",
    summary: "Judge the working tree when Claude Code, Codex or Gemini CLI ends a turn",
    options: {
      base: { type: "string", describe: "The trusted revision (default: the protected branch)" },
      only: { type: "string", array: true, describe: "Some of kernel,patch,orphans,reachability,tests" },
      "max-refusals": { type: "number", default: 3, describe: "Identical refusals before a person is told" },
      timeout: {
        type: "number",
        default: 570,
        describe: "Seconds to judge; keep it below the harness's limit",
      },
    },
    load: async () => (await import("../stop/stop.js")).stop,
  },
  {
    usage: "pre-receive",
    summary: "Judge a push on the server, executing nothing; reads git's protocol from standard input",
    options: {
      branch: { type: "string", describe: "The protected branch (default: the one that the policy names)" },
      "trusted-commit": { type: "string", describe: "Full id of a commit whose ancestors are not judged" },
    },
    load: async () => (await import("../kernel/pre-receive.js")).preReceive,
  },
];
