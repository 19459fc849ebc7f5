export * from "./checkout.js";
export type { Copy } from "./copy.js";
export { isReservedVariable } from "./environment.js";
export { describeEnding, lastLines, type Command, type Ending } from "./execute.js";
export { LOCKFILES } from "./manifests.js";
export { describeConfinement, type Confinement } from "./sandbox.js";
export * from "./settings.js";
export { findSurvivors, kill, startTimeOf } from "./processes.js";
