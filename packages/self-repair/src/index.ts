export { policySection } from "./policy.js";
export * from "./public.js";
export { supervise } from "./supervisor/supervise.js";
