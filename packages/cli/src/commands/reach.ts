import type { Command } from "../command.js";

export const reachCommands: Command[] = [];
