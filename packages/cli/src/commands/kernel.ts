import type { Command } from "../command.js";

const signers = (): Promise<typeof import("../kernel/signers.js")> => import("../kernel/signers.js");

export const kernelCommands: Command[] = [
  {
    usage: "approve",
    summary: "Show what needs a person's approval, sign it, and commit the approval",
    options: {
      key: {
        type: "string",
        describe: "A private key, or the .pub of one in the ssh-agent (default: a listed key in the agent)",
      },
      base: { type: "string", describe: "The trusted revision (default: the protected branch)" },
      allow: { type: "string", array: true, describe: "Also clear this rule's rejects; may be repeated" },
      expires: {
        type: "string",
        default: "7d",
        describe: "How long it may wait: 30m, 12h, 7d or YYYY-MM-DD",
      },
      reason: { type: "string", describe: "Why, for the commit message and the ledger" },
      yes: { type: "boolean", describe: "Sign without asking" },
    },
    load: async () => (await import("../kernel/approve/approve.js")).approve,
  },
  {
    usage: "doctor",
    summary:
      "Check the set-up: hooks, a check on the server or in CI, keys that need no person, kernel leaks",
    load: async () => (await import("../kernel/doctor/doctor.js")).doctor,
  },
  {
    usage: "signers",
    summary: "Show or edit the keys that may change the kernel",
    subcommands: [
      { usage: "list", summary: "Show the listed keys", load: async () => (await signers()).list },
      {
        usage: "add [name] [key]",
        summary: "List a public key, given as a file or as text; the name defaults to its comment",
        options: { expires: { type: "string", describe: "When it stops counting: 90d or YYYY-MM-DD" } },
        load: async () => (await signers()).add,
      },
      {
        usage: "remove <signer>",
        summary: "Remove the keys with this name, fingerprint or public key file",
        load: async () => (await signers()).remove,
      },
    ],
  },
];
