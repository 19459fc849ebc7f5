import { printable } from "#core";
import { defineCommand } from "../command.js";
import { columns } from "../report/columns.js";
import { paint } from "../style.js";

export const health = defineCommand({
  usage: "health",
  summary: "Look for a stale lock, a broken ledger or an overdue reflection",
  options: {
    alert: {
      type: "boolean",
      default: true,
      describe: "Send the policy's alert on a problem; --no-alert only exits with 1",
    },
  },
  async run({ args, cwd, signal }) {
    const { checkHealth } = await import("#evolution");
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
  },
});
