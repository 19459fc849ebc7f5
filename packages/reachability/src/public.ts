export { checkReachability, measureReach, type ReachabilityOptions, type ReachOptions } from "./api.js";
export type { ScenarioResult } from "./measure.js";
export type { Scenario } from "./scenario/schema.js";
export type { FunctionReach, ReachTable } from "./table.js";
