#!/usr/bin/env node
// A very small agent. In place of a model, the first word of each request chooses the tool.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { tools } from "./tools.js";

function answer(request) {
  const [name, ...words] = request.trim().split(" ");
  return tools.get(name)?.(words.join(" ")) ?? `I have no tool called "${name}".`;
}

console.log(readFileSync(new URL("../prompts/system.md", import.meta.url), "utf8").trim());
for await (const request of createInterface({ input: process.stdin })) console.log(answer(request));
