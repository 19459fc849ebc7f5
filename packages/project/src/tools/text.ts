// What the text of a script, a configuration or a template says of source files. It is searched, never parsed.
import { derive, HANDWRITTEN, type Derivation } from "../cache/derive.js";
import { mentionsIn, quotedModulesIn, type Mention } from "../entries/mentions.js";
import type { Tree } from "../tree.js";

export interface TextImport {
  /** With `*` for each part that a template fills in. */
  specifier: string;
  /** Left out where any export may be used. */
  names?: string[];
}

export interface ToolText {
  /** Its own imports, and those in the code that it writes. */
  imports: TextImport[];
  mentions: Mention[];
  /** The quoted strings that may be paths. Those of one object literal share a `block`. */
  strings: { text: string; block: number }[];
  writesFiles: boolean;
}

const IMPORT =
  /(?:\b(?:import|export)\s*\{([\w\s,$]*)\}\s*from|\b(?:from|import|require)\s*\(?)\s*\\?["'`]((?:\$\{[^}]*\}|[^"'`\s\\])+)\\?["'`]/g;
const STRING_OR_BRACE = /["'`]([\w@./*-]+)["'`]|[{}]/g;
/** It names source folders beside generated ones, and neither reads nor writes any. */
const ALIAS_TABLE = /\b(?:\w*[aA]lias(?:es)?|paths|moduleNameMapper)["']?\s*[:=]\s*\{/g;

const TOOL_TEXT: Derivation<ToolText> = {
  name: "tool",
  upTo: HANDWRITTEN,
  make: (files) =>
    files.map(({ text }) => ({
      imports: importsIn(text),
      mentions: mentionsIn(text),
      strings: stringsIn(text),
      writesFiles: /\b(write|output)(Text)?File(Sync)?\b|\bBun\.write\b/.test(text),
    })),
};

interface NamedFiles extends Pick<ToolText, "imports" | "mentions"> {
  quotedModules: string[];
}

/** Without `strings`, of which code in other languages has many that nothing needs. */
const NAMED_FILES: Derivation<NamedFiles> = {
  name: "named",
  upTo: HANDWRITTEN,
  make: (files) =>
    files.map(({ text }) => ({
      imports: importsIn(text),
      mentions: mentionsIn(text),
      quotedModules: quotedModulesIn(text),
    })),
};

export const readToolTexts = (tree: Tree, paths: readonly string[]): Promise<Map<string, ToolText>> =>
  derive(tree, paths, TOOL_TEXT);

export const readNamedFiles = (tree: Tree, paths: readonly string[]): Promise<Map<string, NamedFiles>> =>
  derive(tree, paths, NAMED_FILES);

function importsIn(text: string): TextImport[] {
  return Array.from(text.matchAll(IMPORT), ([, list, specifier]) => ({
    specifier: specifier!.replace(/\$\{[^}]*\}|\{\{[^}]*\}\}/g, "*"),
    ...(list !== undefined && { names: list.split(",").flatMap(importedName) }),
  }));
}

/** `a` for both `a` and `a as b`. */
function importedName(item: string): string[] {
  const [first, second] = item.trim().split(/\s+/);
  return !first || (first === "type" && second) ? [] : [first];
}

function stringsIn(text: string): ToolText["strings"] {
  const blocks = [-1];
  const aliasTables = new Set([...text.matchAll(ALIAS_TABLE)].map((it) => it.index + it[0].length - 1));
  const strings: ToolText["strings"] = [];
  for (const { 0: token, 1: content, index } of text.matchAll(STRING_OR_BRACE)) {
    if (content !== undefined) strings.push({ text: content, block: blocks.at(-1) ?? -1 });
    else if (token === "{") blocks.push(index);
    else blocks.pop();
  }
  return strings.filter(({ block }) => !aliasTables.has(block));
}
