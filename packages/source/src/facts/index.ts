export * from "./format.js";
export { readAllFacts } from "./pool.js";
export { factsFromText, specifiersIn } from "./text-facts.js";
