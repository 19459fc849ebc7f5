import { gateRules } from "./gate.js";
import { kernelRules } from "./kernel.js";
import { orphanRules } from "./orphans.js";
import { patchRules } from "./patch.js";
import { reachabilityRules } from "./reachability.js";
import type { Rule } from "./rule.js";

const table = { ...kernelRules, ...patchRules, ...orphanRules, ...reachabilityRules, ...gateRules };

export type RuleName = keyof typeof table;
export const RULES: Readonly<Record<RuleName, Rule>> = table;

export function findRule(name: string): Rule | undefined {
  return Object.hasOwn(RULES, name) ? RULES[name as RuleName] : undefined;
}
