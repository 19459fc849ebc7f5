import type { Command } from "../command.js";

export const ledgerCommands: Command[] = [];
