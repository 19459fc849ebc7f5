import type { Rule } from "./rule.js";

export const orphanRules = {} satisfies Record<string, Rule>;
