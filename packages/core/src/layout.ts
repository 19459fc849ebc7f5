/** Where a governed repository keeps the gate's files. */
export const GATE_DIRECTORY = ".fitness-gate";
export const POLICY_PATH = `${GATE_DIRECTORY}/policy.json`;
export const SIGNERS_PATH = `${GATE_DIRECTORY}/allowed_signers`;
export const SCENARIOS_DIRECTORY = `${GATE_DIRECTORY}/scenarios`;
export const APPROVALS_DIRECTORY = `${GATE_DIRECTORY}/approvals`;
