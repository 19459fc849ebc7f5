import type { Rule } from "./rule.js";

export const patchRules = {} satisfies Record<string, Rule>;
