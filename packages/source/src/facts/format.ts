// The fact format, which docs/analysis.md explains with an example. Terms, uses and members are packed
// into arrays of numbers, to keep the cache small and quick to read. Only builder.ts writes those arrays,
// and only decode.ts reads them.

/**
 * What one file declares and refers to, from its syntax alone. Facts depend only on the file's bytes and
 * extension, and are plain JSON, so they can be cached by blob id.
 */
export interface FileFacts {
  /** Names and patterns, which the packed arrays give by index. */
  strings: string[];
  /** Packed: an `Op` and two operands for each term. */
  terms: number[];
  /** The first unit is the file's top level. */
  units: Unit[];
  imports: Import[];
  /** A type and a value may share a name. */
  exports: [name: string, term: Term][];
  /** The imports behind `export *`, by index. */
  stars: number[];
  /** The keys under which anonymous objects hold functions. */
  callbacks: string[];
  /** The terms that a type is made from, as in `typeof schema`. */
  typeQueries: Term[];
  /** `commonjs` assigns its exports; a `script` neither imports nor exports. */
  style: "module" | "commonjs" | "script";
  /** Loading it runs statements besides declarations. */
  hasSideEffects: boolean;
  /** It has a shebang, or asks whether it is the main module. */
  runnable: boolean;
  /** A bundler wrote it, so only its imports were read. */
  bundled?: true;
  /** Its header says that a tool wrote it. */
  generated?: true;
  /** Set when it has JSX. Any top-level name may be the factory that tsconfig.json names, so all are listed. */
  jsx?: { scope: [name: string, term: Term][]; importSource?: string | undefined };
  /** Why the file could be read only as text. */
  problem?: { line: number; message: string };
}

export interface Import {
  specifier: string;
  /** A `static` import loads with the file, a `lazy` one when its code runs, a `type` one never. */
  kind: "static" | "lazy" | "type";
  line: number;
}

/** A piece of code that is live or dead as a whole. */
export interface Unit {
  kind: "module" | "function" | "class" | "object" | "value" | "type" | "branch";
  /** As findings name it. Empty for a unit that is never reported. */
  symbol: string;
  /** The name under which its owner holds it, if it is a member. */
  key?: string;
  line: number;
  /** The index of the unit that encloses it. */
  parent: number;
  /** Bits of `Flag`. */
  flags: number;
  /** What a function returns, a constant holds, or a type alias stands for. */
  value: Term;
  /** Packed: a `Use` and three operands for each use. */
  uses: number[];
  /** Packed: a name, a term and bits of `Modifier` for each member. Unset for a unit that can have none. */
  members?: number[];
  /** What it extends. */
  bases?: Term[];
  /** The types that it implements or is annotated with. */
  interfaces?: Term[];
  /** The types that its signature names. */
  signature?: Term[];
  /** The position of its rest parameter. */
  restPosition?: number;
  /** The function that a constant's initializer calls. */
  initializerCallee?: Term;
  /** For a unit with a symbol, the offsets of its body in the file's text. */
  bodyStart: number;
  end: number;
  /** The length of its signature and body, without what a formatter may change. */
  size: number;
}

export const Flag = {
  /** Its code runs when the file loads, even if nothing reads it. */
  runsOnLoad: 1,
  /** It is there for what its initializer does, so it is live whenever its file is. */
  keptForEffect: 2,
  /** Calling or constructing it changes something outside it. */
  hasSideEffects: 4,
  /** It has members that its syntax does not list. */
  partial: 8,
  hasConstructor: 16,
  truthy: 32,
  falsy: 64,
  exported: 128,
  /** An enum, or a class that only holds data. A type that names it is all the use that it needs. */
  usableAsType: 256,
  /** A method that is there to be overridden: it is empty, or only throws, or only returns a plain value. */
  stub: 512,
} as const;

export const Modifier = { private: 1, optional: 2, static: 4 } as const;

/** Who may use an object's members without naming them. These are bits. */
export const Access = {
  /** Code that reads its own properties: a spread, `Object.values`, or code that the analysis does not follow. */
  enumerate: 1,
  /** Code that may call any member, by a computed name. */
  dynamic: 2,
  /** Code outside the repository, which may call the public members. */
  external: 4,
  /** The users of a library, who may call the public members, and those of all that their types lead to. */
  api: 8,
  /** Typed code that reads a member by a computed name without calling it. Most often that member is data. */
  index: 16,
  /** Node or the browser, which call only the methods of standard protocols. */
  platform: 32,
} as const;

/** An index into a file's terms. A term is an expression, reduced to where its value comes from. */
export type Term = number;

/** Every file's first two terms: any value at all, and a value without members of ours, such as a number. */
export const UNKNOWN: Term = 0;
export const NOTHING: Term = 1;

/** Whether a term says where its value comes from, as all do but `UNKNOWN` and `NOTHING`. */
export const hasOrigin = (term: Term): boolean => term > NOTHING;

/** The code of each kind of term. `DecodedTerm` gives its meaning and its operands. */
export const Op = {
  unknown: 0,
  nothing: 1,
  unit: 2,
  imported: 3,
  module: 4,
  modules: 5,
  global: 6,
  member: 7,
  element: 8,
  result: 9,
  instance: 10,
  self: 11,
  parameter: 12,
  union: 13,
  annotated: 14,
  type: 15,
  list: 16,
  listType: 17,
  functionType: 18,
  anonymous: 19,
  widened: 20,
  parsedJson: 21,
  path: 22,
} as const;
export type Op = (typeof Op)[keyof typeof Op];

/** The code of each kind of use. `UseVisitor` gives its meaning and its operands. */
export const Use = {
  reference: 0,
  escape: 1,
  expose: 2,
  pass: 3,
  store: 4,
  alias: 5,
  string: 6,
  file: 7,
  folder: 8,
  dynamicLoad: 9,
  guard: 10,
  listen: 11,
  emit: 12,
  handler: 13,
} as const;
export type Use = (typeof Use)[keyof typeof Use];

/** The name of the export that `module.exports = value` and `export = value` make. */
export const WHOLE_EXPORT = "=";

/** The specifier through which a CommonJS file refers to its own `exports`. */
export const OWN_MODULE = "";

/** The strings that are recorded as possible names of members and events. */
export const PLAIN_NAME = /^[A-Za-z_$][\w$:-]*$/;
