import { readFileSync } from "node:fs";
import { ask } from "./model.js";

const prompt = readFileSync(new URL("../prompts/system.md", import.meta.url), "utf8");
console.log(ask(prompt, process.argv[2]));
