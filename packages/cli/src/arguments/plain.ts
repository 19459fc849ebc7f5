import { parseArgs } from "node:util";
import type { Option } from "../command.js";
import { commandPath, optionsOf, type Invocation } from "./request.js";

type Given = (string | boolean)[];
const UNSURE = Symbol();

/**
 * Reads a command line that is plainly valid, and gives `undefined` for any other. Loading yargs takes
 * longer than a warm analysis, so it is kept for help, mistakes and unusual forms.
 */
export function parsePlainly(argv: readonly string[]): Invocation | undefined {
  const path = commandPath(argv);
  const command = path.at(-1);
  if (!command?.load) return undefined;
  const options = optionsOf(path);
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const parsed = split(argv.slice(path.length, end), options);
  // yargs takes these words as the value of a flag before them.
  if (!parsed || parsed.words.some((word) => /^(true|false|-.*|)$/s.test(word))) return undefined;
  // In `scenario add help -- --help`, the word is a name.
  if (parsed.words.includes("help") && !(command.rest && end < argv.length)) return undefined;
  const positionals = assign(command.usage, parsed.words);
  if (!positionals) return undefined;
  const named = Object.entries(options).map(([name, option]) => {
    const given = [...(parsed.flags[name] ?? []), ...(parsed.flags[`no-${name}`] ?? []).map(() => false)];
    return [name, valueOf(option, given)] as const;
  });
  if (named.some(([, value]) => value === UNSURE)) return undefined;
  const entries = [...named, ...positionals].filter(([, value]) => value !== undefined);
  const values = Object.fromEntries(entries.map(([name, value]) => [camelCase(name), value]));
  return { command, values: { ...values, "--": argv.slice(end + 1) } };
}

function split(
  args: string[],
  options: Record<string, Option>,
): { flags: Partial<Record<string, Given>>; words: string[] } | undefined {
  const known = Object.entries(options).flatMap(([name, { type }]) =>
    type === "boolean"
      ? [name, `no-${name}`].map((flag) => [flag, { type, multiple: true }])
      : [[name, { type: "string", multiple: true }]],
  );
  try {
    const { values, positionals } = parseArgs({
      args,
      options: Object.fromEntries(known),
      allowPositionals: true,
    });
    return { flags: values as Record<string, Given>, words: positionals };
  } catch {
    return undefined;
  }
}

function valueOf(option: Option, given: Given): unknown {
  if (given.length === 0) return option.required ? UNSURE : option.default;
  const isValid = (it: string | boolean): boolean =>
    it !== "" &&
    (option.choices?.includes(String(it)) ?? (option.type !== "number" || /^\d+$/.test(String(it))));
  if (!given.every(isValid) || (given.length > 1 && !option.array)) return UNSURE;
  const values = option.type === "number" ? given.map(Number) : given;
  return option.array ? values : values[0];
}

/** Gives the words to the usage's `<required>`, `[optional]` and `<many..>` positionals. */
function assign(usage: string, words: readonly string[]): [string, unknown][] | undefined {
  const left = [...words];
  const pairs: [string, unknown][] = [];
  for (const [, bracket, name, many] of usage.matchAll(/([<[])([\w-]+)(\.\.)?/g)) {
    if (left.length === 0 && bracket === "<") return undefined;
    pairs.push([name!, many ? left.splice(0) : left.shift()]);
  }
  return left.length === 0 ? pairs : undefined;
}

function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}
