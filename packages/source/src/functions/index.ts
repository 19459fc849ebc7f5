import type { Statements } from "./insert.js";
import type { SourceFunction } from "./list.js";
import type { TopLevelWork } from "./top-level.js";

export type { SourceFunction };

export interface FunctionReader {
  /** Every function with a body, outer ones first. */
  listFunctions(path: string, text: string): SourceFunction[];
  findTopLevelWork(path: string, text: string): TopLevelWork[];
  listImports(path: string, text: string): (string | undefined)[];
  /** The text with a statement at the start of the module, and of each function. No line moves, unless JavaScript begins with a doc comment. */
  insertStatements(path: string, text: string, statements: Statements): string;
}

/** Loads the compiler. */
export async function loadFunctionReader(): Promise<FunctionReader> {
  const [{ listFunctions }, { findTopLevelWork }, { listImports }, { insertStatements }] = await Promise.all([
    import("./list.js"),
    import("./top-level.js"),
    import("./imports.js"),
    import("./insert.js"),
  ]);
  return { listFunctions, findTopLevelWork, listImports, insertStatements };
}
