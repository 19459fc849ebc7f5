export * from "./format.js";
export { readAllFacts } from "./pool.js";
export { specifiersIn } from "./text-facts.js";
