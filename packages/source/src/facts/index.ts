import type { FileFacts } from "./format.js";

export * from "./format.js";
export { factsFromText, factsOfBundle, specifiersIn } from "./text-facts.js";

/** Loads the compiler, and gives the function that reads a file's facts. */
export async function loadFactsExtractor(): Promise<(path: string, text: string) => FileFacts> {
  return (await import("./extract.js")).extractFacts;
}
