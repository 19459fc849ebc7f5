// A harness with the self-repair tools. `fitness-gate supervise -- node dist/serve.js` runs it.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { createSelfRepair, SOURCE_RULE } from "fitness-gate/self-repair";
import { record } from "./kernel/audit.js";
import { systemPrompt } from "./kernel/prompt.js";
import { scriptedModel, type Message } from "./model.js";
import { repairModel } from "./repair-model.js";
import { priceTool } from "./tools/price.js";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

const toolkit = await createSelfRepair({
  async confirm({ message }) {
    console.log(`${message}\nAllow it? (yes/no/later)`);
    const { value } = await lines.next();
    // A callback that throws leaves the request waiting, for `fitness-gate requests`.
    if (value === "later") throw new Error("The person will answer later.");
    return value === "yes";
  },
});

const price = toolkit.wrap("price", async (item: string) => {
  try {
    return await priceTool.run(item);
  } catch (error) {
    record("error", "tool failed", { tool: "price", input: item, stack: (error as Error).stack });
    throw error;
  }
});

async function answer(question: string): Promise<string> {
  const task = randomUUID();
  const messages: Message[] = [
    { role: "system", text: `${systemPrompt()}\n${SOURCE_RULE}` },
    { role: "user", text: question },
  ];
  for (;;) {
    const move = repairModel(messages) ?? scriptedModel(messages);
    if ("say" in move) {
      return toolkit.checkSources(move.say, { task }).ok ? move.say : `(unsourced) ${move.say}`;
    }
    const { text } =
      move.tool === "price"
        ? await price(move.input, { task })
        : await toolkit.call(move.tool, JSON.parse(move.input || "{}"), { task });
    console.log(`${move.tool} ${move.input.slice(0, 100)}\n${text.replace(/^/gm, "    ")}`);
    messages.push({ role: "tool", text });
  }
}

console.log("agent: Ready.");
for await (const line of lines) console.log(`agent: ${await answer(line)}`);
