// Usage: node examples/playground.mjs DIRECTORY
import { mkdirSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { createAgentRepository } from "./agent-repository.mjs";

const [directory] = process.argv.slice(2);
if (directory) mkdirSync(directory, { recursive: true });
if (!directory || readdirSync(directory).length > 0) {
  console.error("Name a new or empty directory: node examples/playground.mjs DIRECTORY");
  process.exit(2);
}
const { dir, remote, key } = createAgentRepository(resolve(directory));
console.log(`The agent:        ${dir}\nIts remote:       ${remote}\nThe owner's key:  ${key}`);
