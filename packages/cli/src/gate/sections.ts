import type { PolicySections } from "#fitness-gate";

export const POLICY_SECTIONS: PolicySections = {};
