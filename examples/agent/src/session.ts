import { systemPrompt } from "./kernel/prompt.js";
import { scriptedModel, type Message, type Model } from "./model.js";
import { priceTool } from "./tools/price.js";
import { ToolRegistry } from "./tools/registry.js";
import { stockTool } from "./tools/stock.js";

export interface Session {
  model: Model;
  tools: ToolRegistry;
  messages: Message[];
}

export function createSession(): Session {
  const tools = new ToolRegistry();
  tools.register(priceTool);
  tools.register(stockTool);
  return { model: scriptedModel, tools, messages: [{ role: "system", text: systemPrompt() }] };
}
