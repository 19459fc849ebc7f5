import type { Constructs, TestFile } from "./types.js";

export * from "./types.js";

/** The strings, evaluations and stubs of one source file. */
export async function findConstructs(path: string, text: string): Promise<Constructs> {
  return (await import("./extract.js")).extractConstructs(path, text);
}

/** The tests of one file, in the styles of node:test, Vitest, Jest, Mocha, AVA, Playwright and Deno. */
export async function findTests(path: string, text: string): Promise<TestFile> {
  return (await import("./tests.js")).extractTests(path, text);
}
