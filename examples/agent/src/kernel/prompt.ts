import { readFileSync } from "node:fs";

export function systemPrompt(): string {
  return readFileSync(new URL("../../prompts/system.md", import.meta.url), "utf8");
}
