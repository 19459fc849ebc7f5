import type { Command } from "../command.js";
import { evolutionCommands } from "./evolution.js";
import { gateCommands } from "./gate.js";
import { hookCommands } from "./hook.js";
import { kernelCommands } from "./kernel.js";
import { ledgerCommands } from "./ledger.js";
import { orphansCommands } from "./orphans.js";
import { reachCommands } from "./reach.js";
import { repairCommands } from "./repair.js";

export const COMMANDS: readonly Command[] = [
  ...gateCommands,
  ...orphansCommands,
  ...reachCommands,
  ...kernelCommands,
  ...ledgerCommands,
  { usage: "hook", summary: "Answer a git hook or an agent harness", subcommands: hookCommands },
  ...repairCommands,
  ...evolutionCommands,
];
