import type { Command } from "../command.js";

export const orphansCommands: Command[] = [];
