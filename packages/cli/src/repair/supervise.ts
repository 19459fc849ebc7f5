import { plural, printable } from "#core";
import { cancelRequests, supervise as superviseAgent } from "#self-repair";
import type { Call, Outcome } from "../command.js";

export async function supervise({
  args,
  rest,
  cwd,
  format,
  signal,
}: Call<{ trust?: string }>): Promise<Outcome> {
  const result = await superviseAgent({
    cwd,
    command: rest,
    trust: args.trust,
    // JSON has standard output to itself.
    stdio: format === "json" ? [0, 2, 2] : "inherit",
    signal,
    signals: process,
    periodic: async (signal) => (await import("#evolution")).reflect({ cwd, signal, ifDue: true }),
    onEvent: ({ message }) => void process.stderr.write(`fitness-gate: ${printable(message)}\n`),
  });
  return { status: result.ended === "limit" ? 1 : 0, json: { version: 1, ...result } };
}

export async function cancel({ cwd }: Call<unknown>): Promise<Outcome> {
  const cancelled = await cancelRequests({ cwd });
  const lines = [
    `Cancelled ${plural(cancelled.length, "request")}.`,
    ...cancelled.map((reason) => `  ${printable(reason)}`),
  ];
  return { status: 0, json: { version: 1, cancelled }, text: () => lines.join("\n") };
}
