import { generateText, jsonSchema, stepCountIs } from "ai";
import { reflect, runTask, withLessons } from "fitness-gate/evolution";
import { createSelfRepair, SOURCE_RULE } from "fitness-gate/self-repair";

export async function createAgent({ llm, instructions, ownTools, confirm }) {
  const model = async (prompt, abortSignal) => (await generateText({ model: llm, prompt, abortSignal })).text;
  const { tools: repairTools, wrap, filterReply } = await createSelfRepair({ confirm, model, withLessons });
  const settings = { model: llm, tools: {}, stopWhen: stepCountIs(10) };
  for (const { name, description, inputSchema, call } of repairTools)
    settings.tools[name] = { description, inputSchema: jsonSchema(inputSchema), execute: call };
  for (const [name, { source, ...tool }] of Object.entries(ownTools))
    settings.tools[name] = { ...tool, execute: wrap(name, tool.execute, { source }) };

  const answer = (input, user, messages = []) =>
    runTask({ input, user, model, filterReply }, async (content, turn) => {
      const system = [instructions, SOURCE_RULE, turn.context.text].join("\n\n");
      messages.push({ role: "user", content });
      const result = await generateText({ ...settings, system, messages, experimental_context: turn });
      messages.push(...result.response.messages);
      return { text: result.text, rounds: result.steps.length };
    });
  return { answer, whenIdle: () => reflect({ ifDue: true, model }) };
}
