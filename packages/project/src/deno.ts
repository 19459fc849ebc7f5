// Deno's manifest, read as the package.json that says the same.
// https://docs.deno.com/runtime/reference/cli/task and https://docs.deno.com/runtime/fundamentals/workspaces
import { objectOf, stringsIn, textOf, type Json } from "./json.js";

export const DENO_FILE = /(^|\/)deno\.jsonc?$/;

/** Empty for a file that holds only settings, such as an import map, and so starts no package. */
export function asPackageFields({ name, exports, tasks, workspace }: Json): Json {
  const scripts = Object.entries(objectOf(tasks)).map(([task, value]) => [task, lineOf(value)] as const);
  const members = stringsIn(workspace).map((it) => it.replace(/^\.\/|\/$/g, ""));
  return {
    ...(name !== undefined && { name }),
    ...(exports !== undefined && { exports }),
    ...(scripts.length > 0 && { scripts: Object.fromEntries(scripts) }),
    ...(members.length > 0 && { workspaces: members }),
  };
}

/** A task is a line, or an object with a line and the tasks that run before it. */
function lineOf(task: unknown): string {
  const { command, dependencies } = objectOf(task);
  const before = stringsIn(dependencies).map((name) => `deno task ${JSON.stringify(name)}`);
  return textOf(task) ?? [...before, ...stringsIn(command)].join(" && ");
}
