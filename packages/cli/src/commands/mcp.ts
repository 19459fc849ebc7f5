import { defineCommand } from "../command.js";
import { addLessons } from "../report/lessons.js";

export const mcp = defineCommand({
  usage: "mcp",
  summary: "Serve the self-repair tools to an MCP client, over standard input and output",
  async run({ cwd, signal }) {
    const { createSelfRepair } = await import("#self-repair");
    const { serveTools } = await import("../protocols/mcp-server.js");
    const toolkit = await createSelfRepair({
      cwd,
      withLessons: (report, options) => addLessons(report, cwd, options.signal ?? signal),
    });
    await serveTools(toolkit, signal);
    return { status: 0 };
  },
});
