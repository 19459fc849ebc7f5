import type { PolicySections } from "#fitness-gate";

export const POLICY_SECTIONS: PolicySections = {
  selfRepair: async () => (await import("#self-repair")).policySection,
  evolution: async () => (await import("#evolution")).policySection,
};
