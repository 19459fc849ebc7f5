import type { Rule } from "./rule.js";

export const reachabilityRules = {} satisfies Record<string, Rule>;
