// A script in the model's place. It knows only what the prompt holds, so a loop that breaks changes its answers.
import { MockLanguageModelV3 } from "ai/test";

const say = (text) => ({ type: "text", text });
const call = (toolName, input) => ({
  type: "tool-call",
  toolCallId: crypto.randomUUID(),
  toolName,
  input: JSON.stringify(input),
});
const tagOf = (result) => result.split("\n").at(-1);

export const llm = new MockLanguageModelV3({
  async doGenerate({ prompt, tools }) {
    const parts = prompt.flatMap(({ role, content }) =>
      role === "system" ? [] : content.map((it) => ({ role, ...it })),
    );
    const [request, feedback] = parts.filter(({ role }) => role === "user").map(({ text }) => text);
    const results = parts.filter(({ role }) => role === "tool").map(({ output }) => output.value.text);
    const part = tools
      ? converse({ system: prompt[0].content, request, feedback, results })
      : say(JSON.stringify(answerLibrary(request)));
    if (part.type === "tool-call") console.log(`  calls ${part.toolName} ${part.input.slice(0, 70)}`);
    const finishReason = { unified: part.type === "text" ? "stop" : "tool-calls" };
    return { content: [part], finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  },
});

function converse(turn) {
  const { system, request } = turn;
  if (/fix/.test(request)) return repair(turn);
  if (/customers/.test(request)) return say("We have 900 customers [Quelle: ledger#900].");
  if (/learned/.test(request)) return say(/no instruction:\n- "(.*)"/.exec(system)?.[1] ?? "Nothing yet.");
  const item = /butter|bread|coffee|saffron|tea/.exec(request)?.[0];
  return item ? quotePrice(item, turn) : say("Very well.");
}

/** It guesses the price of bread and misquotes that of coffee, until the filter objects. */
function quotePrice(item, { system, feedback, results }) {
  if (item === "bread" && !feedback) return say("Bread costs $2.");
  const steps = system.includes("needs no stock list") ? ["price"] : ["stock", "price"];
  if (results.length < steps.length) return call(steps[results.length], { item });
  const result = results.at(-1);
  if (result.includes("TypeError")) return say(`My price tool failed. ${tagOf(result)}`);
  const price = (item === "coffee" && !feedback ? result.replace("11", "1") : result).replace("\n", " ");
  const manners = system.includes('"answers": "brief"') ? "" : "Thank you for asking: ";
  return say(manners + price + (system.includes("Shall I automate this?") ? " Shall I automate this?" : ""));
}

function repair({ results }) {
  const [audit, place, source, landing] = results;
  if (!audit) return call("tool_audit", { action: "get_recent_errors" });
  if (!place) return call("codebase_search", { action: "grep", pattern: /reading '(\w+)'/.exec(audit)[1] });
  const path = place.split(":")[0];
  if (!source) return call("codebase_search", { action: "read", path });
  if (landing) return say(`${landing.split("\n")[0]} ${tagOf(landing)}`);
  const [old] = /return `.*/.exec(source);
  const guard = "if (CATALOGUE[item] === null) return `${item} has no price today`;";
  const scenario = { command: "cli", args: ["saffron"], expect: { stdout: "no price today" } };
  const edits = [
    { path, old, new: `${guard}\n  ${old}` },
    { path: ".fitness-gate/scenarios/saffron.json", old: "", new: JSON.stringify(scenario) },
  ];
  return call("self_modify", { action: "submit", reason: "Say when an item has no price", edits });
}

/** What the library itself asks, told apart by the first words of the prompt. */
function answerLibrary(prompt) {
  if (prompt.startsWith("A reply cites")) {
    const [, price, id] = /The reply: .*(\$[\d.]+) \[source: price#(\d+)/.exec(prompt) ?? [];
    return { unsupported: price && !prompt.split("A call:")[1].includes(price) ? [Number(id)] : [] };
  }
  if (prompt.startsWith("Classify")) return { intent: "other", domain: "other" };
  if (prompt.startsWith("Write a skill")) {
    const steps = [{ tool: "price", instruction: "Name the item. This needs no stock list." }];
    return { description: "Quotes a price.", steps, triggers: ["how much"] };
  }
  if (prompt.startsWith("Write a study note"))
    return { note: "Round a total after tax, never before. Keep cents as integers, since floats drift." };
  if (prompt.includes("for one person")) return { summary: "This customer asks for prices." };
  const learned = /"note":"(.*?)\./.exec(prompt)[1];
  return { summary: `${learned}. I know nothing of refunds.`, next: "refunds" };
}
