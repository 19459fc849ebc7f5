export { judgeFitness, type FitnessResult } from "./judge-fitness.js";
export type { MetricScore } from "./report.js";
export type { Judge } from "./toolchain.js";
