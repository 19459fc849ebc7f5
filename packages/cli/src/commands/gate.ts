import type { Command } from "../command.js";

export const gateCommands: Command[] = [];
