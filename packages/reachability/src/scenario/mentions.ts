import { posix } from "node:path";
import { hasSourceExtension, RUNTIME_PATTERN, withoutSourceExtension } from "#core";
import { inputOf } from "./input.js";
import type { Scenario } from "./schema.js";

/** A scenario's text may be prose or JSON around a command, so it is searched and not parsed as a shell line. */
const STARTED_SCRIPT = new RegExp(String.raw`\b${RUNTIME_PATTERN}(?: -\S+)* +([^\s"\\;&|]+)`, "g");
const WORD = /[^\s"'`\\;&|=,:()[\]{}<>?#]+/g;

/** Whether a scenario names a program: by its path, or by its name alone after `node`, as in `cd src && node poke`. */
export function namesProgram(scenario: Scenario, file: string): boolean {
  const text = inputOf(scenario);
  const started = [...text.matchAll(STARTED_SCRIPT)];
  return (
    text.includes(file) || started.some(([, path]) => posix.parse(path!).name === posix.parse(file).name)
  );
}

/**
 * Whether a scenario gives the path of a module, or of its folder, from anywhere. A bare word is no path:
 * a program that turns `greet` into plugins/greet.js has chosen the folder itself.
 */
export function namesModule(scenario: Scenario, file: string): boolean {
  const name = posix.basename(withoutSourceExtension(file));
  const folder = posix.dirname(file);
  return [...inputOf(scenario).matchAll(WORD)].some(([word]) => {
    if (!word.includes("/") && !hasSourceExtension(word)) return word === folder && folder !== ".";
    // The program may resolve the path from any folder, or to compiled output, so its last part decides.
    const last = posix.basename(word.replace(/\/\*.*/, ""));
    const [, prefix] = /^([^*]+)\*/.exec(last) ?? [];
    if (prefix !== undefined && posix.basename(file).startsWith(prefix) && fits(word, folder)) return true;
    return withoutSourceExtension(last) === name || (last === posix.basename(folder) && last !== ".");
  });
}

/** A pattern such as `src/t*` names many files, so its folder must be the module's too. */
function fits(pattern: string, folder: string): boolean {
  return [posix.basename(folder), "."].includes(posix.basename(posix.dirname(pattern)));
}
