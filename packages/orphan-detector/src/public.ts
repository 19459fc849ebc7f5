export { findOrphans, why, type OrphanOptions } from "./api.js";
export type { EntryPoint } from "./entries/entry.js";
export type { Explanation } from "./explain/why.js";
