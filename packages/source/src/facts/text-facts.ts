// Facts of a file that is not parsed: a component of another language, or source with a syntax error.
import { isJavaScriptPath, SOURCE_EXTENSION_PATTERN } from "#core";
import { FactsBuilder } from "./builder.js";
import { Access, Op, UNKNOWN, Use, type FileFacts, type Term } from "./format.js";

const SPECIFIER = /(?:\b(?:from|import|require)\s*\(?\s*|\bsrc=)["'`]([^"'`\s]+)["'`]/g;
const NAMED_IMPORT = /\bimport\s*\{([^{}]*)\}\s*$/;
const QUOTED_FILE = new RegExp(`["'\`]([\\w@./-]+${SOURCE_EXTENSION_PATTERN})["'\`]`, "g");

/** The specifiers in a text, found without parsing it. */
export function specifiersIn(text: string): string[] {
  return Array.from(text.matchAll(SPECIFIER), (match) => match[1]!);
}

/** The helpers with which esbuild and webpack start a bundle. */
const BUNDLER_RUNTIME =
  /^var __(create|defProp|getOwnPropNames) ?= ?Object\.|^[ \t/*]*(var __webpack_modules__ ?=|function __webpack_require__\()/m;

/** esbuild's helpers once they are renamed. */
const MINIFIED_RUNTIME = /=Object\.defineProperty;var [\w$]+=Object\.getOwnProperty/;
/** A statement that follows another with no space between. People write that now and then, and minifiers always. */
const PACKED_STATEMENT = /[;{}](?:function|var|let|const|return)\b/g;
const MAX_HANDWRITTEN_LINE = 300;

const STRING =
  /(?<=[\s(=])(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`\\]*(?:\\[^][^`\\]*)*`)/g;

/** Whether most of a text lies in lines of code that nobody could have typed. */
function isPacked(text: string): boolean {
  const packed = text
    .split("\n")
    .filter((line) => line.length > MAX_HANDWRITTEN_LINE)
    .filter((line) => (line.match(PACKED_STATEMENT)?.length ?? 0) * MAX_HANDWRITTEN_LINE > line.length);
  return packed.reduce((sum, line) => sum + line.length, 0) * 2 > text.length;
}

/** Handwritten code may hold a minified snippet in a string, to put it in a page. */
function isMinified(text: string): boolean {
  const withoutLongStrings = (): string =>
    text.replace(STRING, (it) => (it.length > MAX_HANDWRITTEN_LINE ? '""' : it));
  return MINIFIED_RUNTIME.test(text) || (isPacked(text) && isPacked(withoutLongStrings()));
}

/** The facts of a bundler's output, if the text is one. Its code is a copy of source that is judged itself. */
export function factsOfBundle(path: string, text: string): FileFacts | undefined {
  if (!isJavaScriptPath(path) || !(BUNDLER_RUNTIME.test(text) || isMinified(text))) return undefined;
  const imports = [...new Set(specifiersIn(text))]
    .filter((it) => it.startsWith("."))
    .map((it) => `import "${it}"`);
  return { ...factsFromText(imports.join(";")), bundled: true };
}

const LEADING_COMMENTS = /^(?:#!.*|\s+|\/\/.*|\/\*[^]*?\*\/|["']use strict["'];?)*/;

/** The comments with which a file opens. */
export function headerOf(text: string): string {
  return LEADING_COMMENTS.exec(text.slice(0, 4096))![0];
}

/** Said of the file. Code is often described as one that does not modify its input. */
const DO_NOT_EDIT = /\bdo not (edit\b|modify( (this|it|manually|directly|by hand)\b|\b(?! [a-z])))/i;

/** Whether a file opens by saying that a tool wrote it, and that edits would be lost. */
export function saysGenerated(text: string): boolean {
  const header = headerOf(text);
  return /@generated\b/.test(header) || (/generated\b/i.test(header) && DO_NOT_EDIT.test(header));
}

/** Errs on the side of live code: all that it imports is used, and any word in it may be a member's name. */
export function factsFromText(text: string, problem?: FileFacts["problem"]): FileFacts {
  const builder = new FactsBuilder();
  let line = 1;
  let counted = 0;
  for (const { 1: specifier, index } of text.matchAll(SPECIFIER)) {
    const passed = text.slice(counted, index);
    counted = index;
    line += passed.split("\n").length - 1;
    const names = problem ? undefined : NAMED_IMPORT.exec(passed)?.[1];
    for (const term of importedTerms(builder, specifier!, names, line)) {
      builder.expose(builder.escape(builder.reference(term)), Access.api);
    }
  }
  for (const word of new Set(text.match(/[\p{L}_$][\p{L}\d_$]*/gu))) {
    builder.reference(builder.member(UNKNOWN, word));
    builder.use(Use.string, builder.string(word));
  }
  for (const [, path] of text.matchAll(QUOTED_FILE)) {
    builder.useOnce(Use.file, builder.string(path!));
  }
  return {
    ...builder.facts,
    style: "module",
    hasSideEffects: true,
    runnable: text.startsWith("#!"),
    ...(problem && { problem }),
  };
}

function importedTerms(
  builder: FactsBuilder,
  specifier: string,
  names: string | undefined,
  line: number,
): Term[] {
  if (specifier.includes("${"))
    return [builder.term(Op.modules, builder.string(specifier.replace(/\$\{[^}]*\}?/g, "*")))];
  const index = builder.addImport(specifier, "static", line);
  if (names === undefined) return [builder.term(Op.module, index)];
  return (names.match(/[\p{L}\d_$]+/gu) ?? []).map((name) =>
    builder.term(Op.imported, index, builder.string(name)),
  );
}
