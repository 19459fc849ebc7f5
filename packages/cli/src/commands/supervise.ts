import { plural, printable } from "#core";
import { defineCommand } from "../command.js";

const cancel = defineCommand({
  usage: "cancel",
  summary: "Cancel a restart or exit that has not taken effect yet",
  async run({ cwd }) {
    const { cancelRequests } = await import("#self-repair");
    const cancelled = await cancelRequests({ cwd });
    const lines = [
      `Cancelled ${plural(cancelled.length, "request")}.`,
      ...cancelled.map((reason) => `  ${printable(reason)}`),
    ];
    return { status: 0, json: { version: 1, cancelled }, text: () => lines.join("\n") };
  },
});

export const supervise = defineCommand({
  usage: "supervise",
  summary: "Run the command after -- on code that passed the gate; roll back if it fails",
  rest: true,
  options: {
    trust: { type: "string", describe: "A commit to trust; only later ones must have passed the gate" },
  },
  subcommands: [cancel],
  async run({ args, rest, cwd, format, signal }) {
    const { supervise } = await import("#self-repair");
    const result = await supervise({
      cwd,
      command: rest,
      trust: args.trust,
      // JSON has standard output to itself.
      sinks: { stdout: format === "json" ? process.stderr : process.stdout, stderr: process.stderr },
      signal,
      signals: process,
      periodic: async (signal) => (await import("#evolution")).reflect({ cwd, signal, ifDue: true }),
      onEvent: ({ message }) => void process.stderr.write(`fitness-gate: ${printable(message)}\n`),
    });
    return { status: result.ended === "limit" ? 1 : 0, json: { version: 1, ...result } };
  },
});
