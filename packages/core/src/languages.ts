// The one list of source extensions, and of the programs that run such files.

const JAVASCRIPT = ["js", "mjs", "cjs"];
const TYPESCRIPT = ["ts", "mts", "cts", "tsx"];
const COMPONENTS = "vue svelte svx astro mdx marko riot gjs gts tsrx ripple civet coffee imba".split(" ");

/** Without the dot. */
export const SOURCE_EXTENSIONS: readonly string[] = [...JAVASCRIPT, "jsx", ...TYPESCRIPT];

/** A source extension with its dot, for use inside a regular expression. It is not anchored. */
export const SOURCE_EXTENSION_PATTERN = patternOf(SOURCE_EXTENSIONS);

const SOURCE = new RegExp(`${SOURCE_EXTENSION_PATTERN}$`);
const SOURCE_OR_DECLARATION = new RegExp(`(?:\\.d)?${SOURCE_EXTENSION_PATTERN}$`);
const DECLARATION = /\.d\.[cm]?ts$/;
const PLAIN = new RegExp(`${patternOf(JAVASCRIPT)}$`);
const TYPED = new RegExp(`${patternOf(TYPESCRIPT)}$`);
const COMPONENT = new RegExp(`${patternOf(COMPONENTS)}$`);

/** Longest first, so that an unanchored search takes all of `.tsx`. */
function patternOf(extensions: readonly string[]): string {
  return `\\.(?:${extensions.toSorted((a, b) => b.length - a.length).join("|")})`;
}

/** True of a declaration file too. */
export function hasSourceExtension(path: string): boolean {
  return SOURCE.test(path);
}

/** JavaScript or TypeScript that holds code, so not a declaration file. */
export function isSourcePath(path: string): boolean {
  return SOURCE.test(path) && !DECLARATION.test(path);
}

/** What Node runs without a compiler, so not JSX. */
export function isJavaScriptPath(path: string): boolean {
  return PLAIN.test(path);
}

export function isTypeScriptPath(path: string): boolean {
  return TYPED.test(path);
}

/** A file of another language that imports JavaScript. */
export function isComponentPath(path: string): boolean {
  return COMPONENT.test(path);
}

/** `src/a` for both `src/a.ts` and `src/a.d.ts`. Any other extension stays. */
export function withoutSourceExtension(path: string): string {
  return path.replace(SOURCE_OR_DECLARATION, "");
}

/** A program that runs the source file which it is given. */
export interface Runtime {
  name: string;
  /** The file runs in Node.js itself, so NODE_OPTIONS and V8 coverage apply. */
  isNode: boolean;
}

const ON_NODE = [
  "node",
  "nodejs",
  "tsx",
  "ts-node",
  "ts-node-dev",
  "ts-node-esm",
  "ts-node-script",
  "ts-node-transpile-only",
  "babel-node",
  "vite-node",
  "jiti",
  "zx",
  "nodemon",
  "pm2",
  "pm2-runtime",
];

const RUNTIMES: readonly Runtime[] = [
  ...ON_NODE.map((name) => ({ name, isNode: true })),
  ...["bun", "deno", "electron"].map((name) => ({ name, isNode: false })),
];

/** Any runtime's name, for use inside a regular expression. It is not anchored. */
export const RUNTIME_PATTERN = `(?:${RUNTIMES.map(({ name }) => name)
  .toSorted((a, b) => b.length - a.length)
  .join("|")})`;

/** The runtime that a word of a command names, as `node`, `/usr/bin/node`, `node20` and `tsx@4` do. */
export function runtimeOf(word: string): Runtime | undefined {
  const program = word.slice(word.lastIndexOf("/") + 1).replace(/(@.*|\.exe|\.cmd)$/, "");
  const unversioned = program.replace(/-?\d[\d.]*$/, "");
  return RUNTIMES.find(({ name }) => name === program || name === unversioned);
}

/** The runtime on a file's `#!` line, if it has one. */
export function shebangRuntime(text: string): Runtime | undefined {
  const words = /^#!(.*)/.exec(text)?.[1]!.split(/\s+/) ?? [];
  return words.map(runtimeOf).find(Boolean);
}
