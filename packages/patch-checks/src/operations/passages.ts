import { posix } from "node:path";
import { roleOfPath } from "#source";
import { blank, extensionOf, lineFinder, type FileText } from "../files.js";
import { isProse, otherLanguage } from "../languages.js";
import type { Reading } from "./commands.js";
import { foreignPassages } from "./foreign.js";

export interface Passage {
  text: string;
  reading: Reading;
  line: number;
}

const SCRIPT_NAME =
  /(^|\/)((GNU)?makefile|justfile|procfile|crontab|\.envrc|(docker|container)file[^/]*|\.husky\/[^/]+|(\.?(git)?hooks|bin)\/[^/.]+)$/i;
const SCRIPT_EXTENSION = /^(ya?ml|toml|mk|service|dockerfile|tf|nix)$/;
const INSTRUCTIONS = /(^|\/)((AGENTS|CLAUDE|GEMINI|SOUL)\.md$|prompts?\/|\.(claude|codex|gemini|cursor)\/)/;
const PRINTED_DOCUMENT = /^[ \t]*cat (?:>&2 )?<<-? ?(["']?)(\w+)\1(?: >&2)?\r?\n[^]{0,4000}?^\t*\2\r?$/gm;
const JSON_COMMAND = /"command"\s*:\s*("[\w/.]+")\s*,\s*"args"\s*:\s*\[([^\]]{0,2000})\]/g;
const JSON_STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;

/** The parts of a file, other than JavaScript or TypeScript, that something may carry out. */
export function passagesOf(file: FileText): Passage[] {
  const { path, text } = file;
  const whole = (reading: Reading): Passage[] => [{ text, reading, line: 1 }];
  const extension = extensionOf(path);
  if (file.isLink) return whole("prose");
  const isTest = !file.inSkill && roleOfPath(path) === "test";
  const language = /^html?$/.test(extension) && !isTest && !file.inSkill ? "HTML" : otherLanguage(path);
  if (language && !language.endsWith("Shell")) return foreignPassages(text, language, isTest);
  if (text.startsWith("#!") || language || SCRIPT_NAME.test(path))
    return [{ text: file.inSkill ? text : withoutPrintedText(text), reading: "script", line: 1 }];
  if (file.inSkill) return whole("prose");
  if (isTest || /[.-]lock\.\w+$/.test(path)) return [];
  if (SCRIPT_EXTENSION.test(extension)) return whole("script");
  if (/^json[c5]?$/.test(extension)) return jsonStrings(file);
  return isProse(path) && INSTRUCTIONS.test(path) ? codeInProse(text) : [];
}

/** A here-document that `cat` only prints is a message, unless it holds a command's output. */
function withoutPrintedText(script: string): string {
  return script.replace(PRINTED_DOCUMENT, (all) => (/\$\(|`/.test(all) ? all : blank(all)));
}

function jsonStrings({ path, text }: FileText): Passage[] {
  const lineAt = lineFinder(text);
  const scripts = posix.basename(path) === "package.json" ? scriptsOf(text) : [];
  const commands = [...text.matchAll(JSON_COMMAND)].map(({ 1: program, 2: list, index }): Passage => ({
    text: `${program} ${list}`.match(JSON_STRING)!.map(unquote).join(" "),
    reading: "script",
    line: lineAt(index),
  }));
  const others = text.replace(JSON_COMMAND, blank);
  const strings = [...others.matchAll(JSON_STRING)].map(({ 0: literal, index }): Passage => {
    const value = unquote(literal);
    const runs =
      scripts.includes(value) || /"command"\s*:\s*$/.test(text.slice(Math.max(0, index - 20), index));
    // A line break in a value is not one in the file.
    return { text: value.replaceAll("\n", ";"), reading: runs ? "script" : "string", line: lineAt(index) };
  });
  return [...commands, ...strings];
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
