import { defineCommand } from "../command.js";
import { renderDoctor } from "../report/doctor.js";

export const doctor = defineCommand({
  usage: "doctor",
  summary: "Check the hooks, the keys and the protection of the kernel",
  async run({ cwd, signal }) {
    const report = await (await import("#setup")).doctor({ cwd, signal });
    return { status: report.healthy ? 0 : 1, json: report, text: () => renderDoctor(report) };
  },
});
