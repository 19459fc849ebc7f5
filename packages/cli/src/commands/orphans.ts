import type { Command, Option } from "../command.js";

const entry: Option = { type: "string", array: true, describe: "A glob of entry points; replaces inference" };
const cache: Option = { type: "boolean", default: true, describe: "Use the cache; --no-cache does without" };

export const orphansCommands: Command[] = [
  {
    usage: "orphans",
    summary: "List the code that no production entry point reaches",
    options: {
      base: { type: "string", describe: "Report only what head orphans against this revision" },
      head: {
        type: "string",
        describe: "The revision to read (default: the working directory; with --base, HEAD)",
      },
      all: { type: "boolean", describe: "List every finding, however many" },
      entry,
      cache,
    },
    formats: ["github", "sarif", "markdown", "agent"],
    load: async () => (await import("../orphans/orphans.js")).orphans,
  },
  {
    usage: "why <target>",
    summary: "Show the path from an entry point to FILE#SYMBOL, or why there is none",
    options: {
      head: { type: "string", describe: "The revision to read (default: the working directory)" },
      entry,
      cache,
    },
    formats: ["mermaid"],
    load: async () => (await import("../orphans/why.js")).why,
  },
];
