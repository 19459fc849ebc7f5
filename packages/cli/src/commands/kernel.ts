import type { Command } from "../command.js";

export const kernelCommands: Command[] = [];
