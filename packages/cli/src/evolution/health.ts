import { printable } from "#core";
import { checkHealth } from "#evolution";
import type { Call, Outcome } from "../command.js";
import { paint } from "../style.js";
import { columns } from "./columns.js";

export async function health({ args, cwd, signal }: Call<{ alert: boolean }>): Promise<Outcome> {
  const result = await checkHealth({ cwd, signal, alert: args.alert });
  const { healthy, checks, alertFailures } = result;
  const rows = checks.flatMap(({ name, ok, summary, remedy }) => [
    [name, ok ? "ok" : "problem", summary],
    ...(remedy ? [["", "", `Fix: ${remedy}`]] : []),
  ]);
  const headline = healthy
    ? paint("green", "fitness-gate: HEALTHY")
    : paint("red", "fitness-gate: UNHEALTHY");
  return {
    status: healthy ? 0 : 1,
    json: { version: 1, ...result },
    text: () => [paint("bold", headline), ...columns(rows), ...alertFailures.map(printable)].join("\n"),
  };
}
