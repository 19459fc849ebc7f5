import { decodeText } from "#core";
import type { FileFacts } from "./format.js";
import type { Setting } from "./setting.js";

export type { Setting };
export * from "./decode.js";
export {
  Access,
  Flag,
  hasOrigin,
  Modifier,
  OWN_MODULE,
  PLAIN_NAME,
  UNKNOWN,
  WHOLE_EXPORT,
} from "./format.js";
export type { FileFacts, Import, Term, Unit } from "./format.js";

export { factsFromText, headerOf, specifiersIn } from "./text-facts.js";

/** The facts of each file, in their order. It loads the compiler. */
export async function readAllFacts(
  files: readonly { path: string; bytes: Uint8Array }[],
): Promise<FileFacts[]> {
  const { extractFacts } = await import("./extract.js");
  return files.map(({ path, bytes }) => extractFacts(path, decodeText(bytes)));
}

/** The settings of a configuration file. It loads the compiler. */
export async function readSettings(path: string, text: string): Promise<Setting[]> {
  return (await import("./settings.js")).extractSettings(path, text);
}
