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
      all: { type: "boolean", describe: "List every finding, however many" },
      cache: { type: "boolean", default: true, describe: "Use the caches; --no-cache does without" },
    },
    formats: ["github", "sarif", "markdown", "agent"],
    load: async () => (await import("../gate/check.js")).check,
  },
  {
    usage: "init",
    summary: "Write a policy, the signers, a first scenario and the pre-push hook",
    options: {
      key: {
        type: "string",
        describe: "Your SSH public key (default: git's signing key, else one in ~/.ssh)",
      },
      principal: { type: "string", describe: "Your name among the signers (default: git's user.email)" },
      yes: { type: "boolean", describe: "Do not ask first; without a terminal, it never does" },
      "dry-run": { type: "boolean", describe: "Show what would be written; run and write nothing" },
      run: {
        type: "boolean",
        default: true,
        describe: "Build the project, record a first scenario and try the tests; --no-run guesses",
      },
    },
    load: async () => (await import("../init/init.js")).init,
  },
  {
    usage: "explain [rule]",
    summary: "Say what a rule means and how to satisfy it, or list the rules",
    load: async () => (await import("../report/explain.js")).explain,
  },
];
