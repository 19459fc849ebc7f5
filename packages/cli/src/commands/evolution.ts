import type { Command } from "../command.js";

const skills = () => import("../evolution/skills.js");
const preferences = () => import("../evolution/preferences.js");

export const evolutionCommands: Command[] = [
  {
    usage: "patterns",
    summary: "Show the tasks, refusals and tool errors that recur, and draft their skills",
    options: { since: { type: "string", describe: "A date, or an age such as 30m, 12h or 7d" } },
    load: async () => (await import("../evolution/patterns.js")).patterns,
  },
  {
    usage: "lessons [words..]",
    summary: "Search the recurring refusals and errors, each with the patch that ended it",
    load: async () => (await import("../evolution/lessons.js")).lessons,
  },
  {
    usage: "skill",
    summary: "Read, test and enable the skills drafted from repeated work",
    subcommands: [
      {
        usage: "list",
        summary: "List the skills, with their state and verdict",
        load: async () => (await skills()).list,
      },
      { usage: "show <name>", summary: "Show a skill's text", load: async () => (await skills()).show },
      {
        usage: "test <name>",
        summary: "Judge a skill with the gate's skill check and the policy's reviewer",
        load: async () => (await skills()).test,
      },
      {
        usage: "enable <name>",
        summary: "Sign a skill, so that the agent is offered it",
        options: {
          key: {
            type: "string",
            required: true,
            describe: "A private key, or a .pub whose key is in ssh-agent",
          },
          yes: { type: "boolean", describe: "Sign what is shown without asking" },
        },
        load: async () => (await skills()).enable,
      },
      {
        usage: "disable <name>",
        summary: "Stop offering a skill",
        load: async () => (await skills()).disable,
      },
      {
        usage: "delete <name>",
        summary: "Delete a skill; its pattern is not drafted again",
        load: async () => (await skills()).remove,
      },
    ],
  },
  {
    usage: "preferences",
    summary: "List the person's preferences, with their current confidence",
    load: async () => (await preferences()).list,
    subcommands: [
      { usage: "list", summary: "List them", load: async () => (await preferences()).list },
      {
        usage: "set <name> <value>",
        summary: "Record a preference",
        options: {
          source: {
            type: "string",
            choices: ["stated", "observed", "inferred"],
            describe: "Default: stated",
          },
          confidence: { type: "number", describe: "Above 0, and at most 1 (default: by the source)" },
        },
        load: async () => (await preferences()).set,
      },
      {
        usage: "forget <name>",
        summary: "Forget a preference",
        load: async () => (await preferences()).forget,
      },
    ],
  },
  {
    usage: "reflect",
    summary: "Report on the agent's abilities, blind spots and lessons, from the ledger",
    formats: ["markdown", "html"],
    options: {
      "if-due": { type: "boolean", describe: "Only when the policy's schedule says so; for cron" },
      quick: { type: "boolean", describe: "Run no scenario and ask no model" },
    },
    load: async () => (await import("../evolution/reflect.js")).reflect,
  },
  {
    usage: "health",
    summary: "Check the locks, recording, reflection and the ledger; exit 1 on a problem",
    options: {
      alert: { type: "boolean", default: true, describe: "Send the policy's alert; --no-alert does not" },
    },
    load: async () => (await import("../evolution/health.js")).health,
  },
];
