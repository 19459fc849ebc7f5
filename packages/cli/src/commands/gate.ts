import type { Command } from "../command.js";

export const gateCommands: Command[] = [
  {
    usage: "check",
    summary: "Judge head merged into the protected branch",
    options: {
      base: { type: "string", describe: "The trusted revision (default: the protected branch)" },
      head: { type: "string", describe: "The revision to judge (default: HEAD)" },
      only: { type: "string", array: true, describe: "Some of kernel,patch,orphans,reachability,tests" },
      worktree: { type: "boolean", describe: "Judge uncommitted work too" },
      cache: { type: "boolean", default: true, describe: "Use the caches; --no-cache does without" },
    },
    formats: ["github", "sarif", "markdown", "agent"],
    load: async () => (await import("../gate/check.js")).check,
  },
  {
    usage: "explain [rule]",
    summary: "Say what a rule means and how to satisfy it, or list the rules",
    load: async () => (await import("../report/explain.js")).explain,
  },
];
