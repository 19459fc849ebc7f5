import type { Rule } from "./rule.js";

export const kernelRules = {} satisfies Record<string, Rule>;
