import type { Command } from "../command.js";

export const repairCommands: Command[] = [];
