// What an expression may be. A term evaluates to a set of these.
import { isBuiltin } from "node:module";
import type { Module, Node, Reference } from "./module.js";

export type Value = Node | Module | Typed | Slot | Container | Emitter | Outside | Vague;
export type Values = readonly Value[];

/** `typed` is whatever a class or an interface admits; `family` is a class and its subclasses, as `this` is. */
export interface Typed {
  kind: "typed" | "family";
  node: Node;
}

/** A parameter, or all fields of one name. It tells where a value came from, and nothing of its members. */
export class Slot {
  readonly kind = "slot";
  access = 0;
  readonly sources: Reference[] = [];
  /** For a field: what calling it gives, and what it is given. */
  result: Slot | undefined = undefined;
  arguments: Slot[] | undefined = undefined;

  constructor(
    /** It stands for many places, which have only a name in common. */
    readonly isShared: boolean,
    readonly field?: string,
    /** A slot whose sources are this one's too. */
    readonly wider?: Slot,
  ) {}
}

/** A `list` holds its term's values as items, a `bag` in some unnamed way, and `returns` gives them when called. */
export interface Container extends Reference {
  kind: "list" | "bag" | "returns";
}

/** An instance of Node's own EventEmitter. */
export interface Emitter {
  kind: "emitter";
  hasEscaped: boolean;
  access: number;
}

export interface Outside {
  kind: "outside";
  /** It is known to call no method of what it is given, beyond the standard protocols. */
  isTame: boolean;
  /** As a base class, it calls only the methods that it defines itself. */
  isPlainBase: boolean;
}

interface Vague {
  kind: "unknown" | "unknownItems" | "listMethod";
}

/** Any value that has escaped. */
export const ANY: Vague = { kind: "unknown" };
/** A list that may hold more than was seen to go in. */
export const ANY_ITEMS: Vague = { kind: "unknownItems" };
export const LIST_METHOD: Vague = { kind: "listMethod" };

export const PACKAGE: Outside = { kind: "outside", isTame: false, isPlainBase: false };
export const PLATFORM: Outside = { kind: "outside", isTame: true, isPlainBase: false };
export const PLAIN_CLASS: Outside = { kind: "outside", isTame: true, isPlainBase: true };
export const EVENT_EMITTER: Outside = { kind: "outside", isTame: true, isPlainBase: true };

export const NONE: Values = [];
export const ONLY_ANY: Values = [ANY];
/** What comes from outside may be an object of ours, handed back. */
export const FOREIGN: Values = [ANY, PACKAGE];

const PLAIN_GLOBAL = /^(\w*Error|Object|Array|(Weak)?(Map|Set)|EventTarget|(Custom)?Event)$/;
const TAME_GLOBAL =
  /^(process|console|Buffer|JSON|Math|Date|Promise|RegExp|String|Number|Symbol|Intl|URL\w*|Text\w+coder|Abort\w+|fetch|Re(quest|sponse)|Headers|document|performance|crypto|import\.meta|queueMicrotask|clear\w+|\w+Array|\w+Stream)$/;

export function globalValues(name: string): Values {
  if (PLAIN_GLOBAL.test(name)) return [PLAIN_CLASS];
  return TAME_GLOBAL.test(name) ? [PLATFORM] : FOREIGN;
}

export function outsideOf(specifier: string): Outside | undefined {
  if (specifier.startsWith(".")) return undefined;
  if (/^(node:)?events$/.test(specifier)) return EVENT_EMITTER;
  return isBuiltin(specifier) || specifier.startsWith("node:") || specifier === "react" ? PLATFORM : PACKAGE;
}

export function memberOfOutside(owner: Outside, name: string): Outside {
  if (owner === EVENT_EMITTER && (name === "EventEmitter" || name === "default")) return owner;
  return owner.isTame ? PLATFORM : PACKAGE;
}

export function union(a: Values, b: Values): Values {
  if (a.length === 0 || a === b) return b;
  if (b.length === 0) return a;
  if (a.length + b.length > 24) return [...new Set([...a, ...b])];
  let all: Value[] | undefined;
  for (const value of b) if (!a.includes(value)) (all ??= [...a]).push(value);
  return all ?? a;
}
