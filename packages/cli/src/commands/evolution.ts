import type { Command } from "../command.js";

export const evolutionCommands: Command[] = [];
