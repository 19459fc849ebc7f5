import { posix } from "node:path";
import { roleOfPath } from "#source";
import { extensionOf, lineFinder, type FileText } from "../files.js";
import { isProse, otherLanguage } from "../languages.js";
import type { Reading } from "./commands.js";

export interface Passage {
  text: string;
  reading: Reading;
  line: number;
}

const SCRIPT_NAME =
  /(^|\/)((GNU)?makefile|justfile|procfile|crontab|\.envrc|(docker|container)file[^/]*|\.husky\/[^/]+)$/i;
const SCRIPT_EXTENSION = /^(ya?ml|toml|mk|service|dockerfile|tf|nix)$/;
const INSTRUCTIONS = /(^|\/)((AGENTS|CLAUDE|GEMINI|SOUL)\.md$|prompts?\/|\.(claude|codex|gemini|cursor)\/)/;
const STARTS_PROGRAM = /\b(subprocess\.|os\.popen|system\(|exec\.Command|Command::new|shell_exec)/;
const JSON_STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;

/** The parts of a file, other than JavaScript or TypeScript, that something may carry out. */
export function passagesOf(file: FileText): Passage[] {
  const { path, text } = file;
  const whole = (reading: Reading): Passage[] => [{ text, reading, line: 1 }];
  const extension = extensionOf(path);
  if (file.isLink) return whole("prose");
  const isTest = !file.inSkill && roleOfPath(path) === "test";
  if (isTest && (otherLanguage(path) ?? "Shell") !== "Shell") return linesThatStartPrograms(text);
  if (text.startsWith("#!") || otherLanguage(path) || SCRIPT_NAME.test(path)) return whole("script");
  if (file.inSkill) return whole("prose");
  if (isTest || /[.-]lock\.\w+$/.test(path)) return [];
  if (SCRIPT_EXTENSION.test(extension)) return whole("script");
  if (/^json[c5]?$/.test(extension)) return jsonStrings(file);
  return isProse(path) && INSTRUCTIONS.test(path) ? codeInProse(text) : [];
}

/** The rest of a test is mostly its data. */
function linesThatStartPrograms(text: string): Passage[] {
  return text
    .split("\n")
    .flatMap((line, index) =>
      STARTS_PROGRAM.test(line) ? { text: line, reading: "script", line: index + 1 } : [],
    );
}

function jsonStrings({ path, text }: FileText): Passage[] {
  const lineAt = lineFinder(text);
  const scripts = posix.basename(path) === "package.json" ? scriptsOf(text) : [];
  return [...text.matchAll(JSON_STRING)].map(({ 0: literal, index }) => {
    const value = unquote(literal);
    const runs =
      scripts.includes(value) || /"command"\s*:\s*$/.test(text.slice(Math.max(0, index - 20), index));
    // A line break in a value is not one in the file.
    return { text: value.replaceAll("\n", ";"), reading: runs ? "script" : "string", line: lineAt(index) };
  });
}

function scriptsOf(manifest: string): unknown[] {
  try {
    return Object.values((JSON.parse(manifest) as { scripts?: object }).scripts ?? {});
  } catch {
    // npm runs nothing from a manifest that it cannot read.
    return [];
  }
}

function unquote(literal: string): string {
  try {
    return JSON.parse(literal) as string;
  } catch {
    return literal.slice(1, -1);
  }
}

/** Each line, and each code span, may be a command that an agent is told to run. */
function codeInProse(text: string): Passage[] {
  return text
    .split("\n")
    .flatMap((line, index) =>
      line.split("`").map((part) => ({ text: part, reading: "string", line: index + 1 })),
    );
}
