// Abstract values: what an expression may be at run time. A term evaluates to a set of them.
import { isBuiltin } from "node:module";
import type { Module, ModuleTerm, Node } from "../program/module.js";
import type { Slot } from "./slots.js";

export type Value = Node | Module | Typed | Slot | Container | Path | Emitter | External | Unknown;
export type Values = readonly Value[];

/** `typed` is whatever a class or an interface admits; `subclasses` is a class or any that extends it, as `this` is. */
export interface Typed {
  kind: "typed" | "subclasses";
  node: Node;
}

/** A `list` has its term's values as items, `returns` gives them when called, and `anonymous` may do either. */
export interface Container extends ModuleTerm {
  kind: "list" | "anonymous" | "returns";
}

/** A string that may name source files. A package that gets it may load them. */
export interface Path {
  kind: "path";
  module: Module;
  pattern: string;
}

/** An instance of Node's own EventEmitter. */
export interface Emitter {
  kind: "emitter";
  hasEscaped: boolean;
  access: number;
}

/** Something that code outside the repository defines. */
export interface External {
  kind: "external";
  /** It calls no method of what it is given, beyond the standard protocols. A package may call any. */
  isPlatform: boolean;
  /** As a base class, it calls only the methods that it defines itself. */
  isPlainBase: boolean;
}

interface Unknown {
  kind: "unknown" | "unknownItems" | "listMethod";
}

/** Any value that has escaped. */
export const ANY: Unknown = { kind: "unknown" };
/** What `JSON.parse` gave, or a part of that. An object of ours gets into it only by assignment. */
export const PARSED_JSON: Unknown = { kind: "unknown" };
/** A list that may hold more than was seen to go in. */
export const ANY_ITEMS: Unknown = { kind: "unknownItems" };
export const LIST_METHOD: Unknown = { kind: "listMethod" };

const PACKAGE: External = { kind: "external", isPlatform: false, isPlainBase: false };
const PLAIN_CLASS: External = { kind: "external", isPlatform: true, isPlainBase: true };
export const ARRAY: External = { ...PLAIN_CLASS };
export const PLATFORM: External = { kind: "external", isPlatform: true, isPlainBase: false };
export const EVENT_EMITTER: External = { kind: "external", isPlatform: true, isPlainBase: true };

export const NONE: Values = [];
export const ONLY_ANY: Values = [ANY];
/** A value of unknown external origin, which may be an object of ours that is handed back. */
export const ANY_EXTERNAL: Values = [ANY, PACKAGE];

const PLAIN_GLOBAL = /^(\w*Error|Object|(Weak)?(Map|Set)|EventTarget|(Custom)?Event)$/;
const PLATFORM_GLOBAL =
  /^(process|console|Buffer|JSON|Math|Date|Promise|RegExp|String|Number|Symbol|Intl|URL\w*|Text\w+coder|Abort\w+|fetch|Re(quest|sponse)|Headers|document|performance|crypto|import\.meta|queueMicrotask|clear\w+|\w+Array|\w+Stream)$/;

/** Like Node's own modules, these call no method of an object, and load no path, that they are given. */
const PASSIVE_PACKAGE =
  /^(react|fs-extra|graceful-fs|glob|fast-glob|globby|tinyglobby|chokidar|rimraf|mkdirp|pathe|upath)$/;

export function globalValues(name: string): Values {
  if (name === "Array") return [ARRAY];
  if (PLAIN_GLOBAL.test(name)) return [PLAIN_CLASS];
  return PLATFORM_GLOBAL.test(name) ? [PLATFORM] : ANY_EXTERNAL;
}

/** An import that leads to no source file, or with `name` one of its exports. A relative one may be generated code. */
export function externalValues(specifier: string, name?: string): Values {
  if (specifier.startsWith(".")) return ANY_EXTERNAL;
  const isPlatform = isBuiltin(specifier) || specifier.startsWith("node:") || PASSIVE_PACKAGE.test(specifier);
  const module = /^(node:)?events$/.test(specifier) ? EVENT_EMITTER : isPlatform ? PLATFORM : PACKAGE;
  return [name === undefined ? module : memberOfExternal(module, name)];
}

export function memberOfExternal(owner: External, name: string): External {
  if (owner === EVENT_EMITTER && (name === "EventEmitter" || name === "default")) return owner;
  return owner.isPlatform ? PLATFORM : PACKAGE;
}

/** The class, object or type whose members a value has. */
export function nodeBehind(value: Value): Node | undefined {
  if (value.kind === "node") return value;
  return value.kind === "typed" || value.kind === "subclasses" ? value.node : undefined;
}

/** A type alias has no members of its own. It stays among the values for the sake of the types that it names. */
export function isAlias({ unit }: Node): boolean {
  return unit.kind === "type" && unit.members === undefined;
}

export function union(a: Values, b: Values): Values {
  if (a.length === 0 || a === b) return b;
  if (b.length === 0) return a;
  // Nearly all sets are tiny, and for those a search is quicker than a Set.
  if (a.length + b.length > 24) return [...new Set([...a, ...b])];
  let all: Value[] | undefined;
  for (const value of b) if (!a.includes(value)) (all ??= [...a]).push(value);
  return all ?? a;
}
