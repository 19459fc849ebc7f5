import type { Command, Option } from "../command.js";

const filters = {
  kind: { type: "string", array: true, describe: "Such as verdict, approval, landing, call, result" },
  status: { type: "string", array: true, describe: "Such as approve, reject, landed, error" },
  subject: { type: "string", describe: "A revision, or a tool's name" },
  actor: { type: "string", describe: "Any part of who acted" },
  task: { type: "string", describe: "A task's id" },
  since: { type: "string", describe: "A date, or an age such as 30m, 12h or 7d" },
  until: { type: "string", describe: "A date, or an age" },
  grep: { type: "string", describe: "Text anywhere in the entry" },
} satisfies Record<string, Option>;

const attribution = {
  reason: { type: "string", required: true, describe: "Why, for the ledger" },
  actor: { type: "string", describe: "Who asks (default: FITNESS_GATE_ACTOR, else git's committer)" },
} satisfies Record<string, Option>;

export const ledgerCommands: Command[] = [
  {
    usage: "land <branch>",
    summary: "Judge a branch, then move the protected branch to it",
    options: attribution,
    load: async () => (await import("../ledger/land.js")).land,
  },
  {
    usage: "revert [landing]",
    summary: "Undo a landing (default: the latest) through the gate",
    options: attribution,
    load: async () => (await import("../ledger/land.js")).revert,
  },
  {
    usage: "log",
    summary: "Show the ledger, newest first",
    options: {
      ...filters,
      limit: { type: "number", describe: "How many entries (default: 50; export: all)" },
    },
    load: async () => (await import("../ledger/log.js")).log,
    subcommands: [
      {
        usage: "show <id>",
        summary: "Show one entry in full",
        load: async () => (await import("../ledger/log.js")).show,
      },
      {
        usage: "verify",
        summary: "Check the hash chain",
        options: {
          anchor: { type: "string", describe: "A head hash noted earlier, which must still be in the chain" },
        },
        load: async () => (await import("../ledger/log.js")).verify,
      },
      {
        usage: "export",
        summary: "Write the entries as JSON Lines, oldest first",
        load: async () => (await import("../ledger/log.js")).exportLines,
      },
    ],
  },
];
