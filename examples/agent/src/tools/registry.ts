import { trackCall } from "fitness-gate/evolution";
import { record } from "../kernel/audit.js";

export interface Tool {
  name: string;
  description: string;
  run(input: string): string | Promise<string>;
}

export class ToolRegistry {
  readonly #tools = new Map<string, Tool>();

  register(tool: Tool): void {
    this.#tools.set(tool.name, tool);
  }

  list(): Tool[] {
    return [...this.#tools.values()];
  }

  /** A failure comes back as text, since the model has to read it. */
  async call(name: string, input: string, task?: string): Promise<{ ok: boolean; text: string }> {
    record("info", "tool called", { tool: name, input });
    try {
      const tool = this.#tools.get(name);
      if (!tool) throw new Error(`There is no tool named ${name}.`);
      return { ok: true, text: await trackCall({ tool: name, input, task }, () => tool.run(input)) };
    } catch (error) {
      record("error", "tool failed", { tool: name, input, error: String(error) });
      return { ok: false, text: `The ${name} tool failed: ${String(error)}` };
    }
  }
}
