export * from "./policy/load.js";
export * from "./policy/schema.js";
export * from "./report.js";
export * from "./step.js";
