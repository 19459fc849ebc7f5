export type { Roots } from "./analysis/analyse.js";
export * from "./api.js";
export type { EntryPoint } from "./entries/entry.js";
export type { Place } from "./explain/place.js";
export type { Explanation } from "./explain/why.js";
export type { OrphanResult } from "./judge/result.js";
export { openSubject, subjectOfPatch, type Subject } from "./subject.js";
export * from "./lookups.js";
