import type { Command } from "../command.js";

export const reachCommands: Command[] = [
  {
    usage: "reach",
    summary: "Run the scenarios, and list the functions that ran and those that never did",
    options: {
      head: { type: "string", describe: "The revision to run (default: the working tree)" },
      all: { type: "boolean", describe: "List the functions that ran too, with their scenarios" },
      html: { type: "string", describe: "Write c8's HTML report to this folder" },
      lcov: { type: "string", describe: "Write c8's lcov report to this file" },
      cache: { type: "boolean", default: true, describe: "Use the caches; --no-cache does without" },
    },
    load: async () => (await import("../reach/reach.js")).reach,
  },
  {
    usage: "scenario",
    summary: "Record a scenario",
    subcommands: [
      {
        usage: "add <name>",
        summary: "Run a command once with the arguments after --, and save that as a scenario",
        rest: true,
        options: {
          command: { type: "string", describe: "Which of the policy's commands (default: the only one)" },
          stdin: { type: "string", describe: "Its standard input (default: what is piped in)" },
          env: { type: "string", array: true, describe: "NAME=VALUE, for a variable that the policy lists" },
          file: { type: "string", array: true, describe: "PATH=SOURCE: seed PATH with the text of SOURCE" },
          script: { type: "string", describe: "For a library: the file that holds the script" },
          expect: {
            type: "string",
            array: true,
            describe: "Text it must print (default: taken from the run)",
          },
          force: { type: "boolean", describe: "Replace a scenario of that name" },
        },
        load: async () => (await import("../reach/add.js")).addScenario,
      },
    ],
  },
];
