import { types } from "node:util";

/** One level of an object as JSON can hold it. `JSON.stringify` alone gives `{}` for most of these. */
export function toPlainData(item: object): unknown {
  if (Array.isArray(item)) return item;
  if (item instanceof Error) return { name: item.name, message: item.message };
  if (item instanceof Map) return [...item.keys()].some(isObject) ? [...item] : Object.fromEntries(item);
  if (item instanceof Set) return [...item];
  if (types.isUint8Array(item) || types.isAnyArrayBuffer(item) || types.isDataView(item))
    return `[${item.byteLength} bytes]`;
  if (types.isTypedArray(item)) return [...item];
  if ("toJSON" in item && typeof item.toJSON === "function") return item.toJSON();
  const prototype: unknown = Object.getPrototypeOf(item);
  // Reading a stream would use it up.
  if (Symbol.asyncIterator in item || types.isGeneratorObject(item)) return "[stream]";
  return prototype === Object.prototype || prototype === null ? item : fromInstance(item);
}

function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null;
}

/** A class with private fields shows its state through its getters, or through `toString`. */
function fromInstance(item: object): unknown {
  if (Object.keys(item).length > 0) return item;
  if (item instanceof Blob) return `[${item.size} bytes]`;
  if (item instanceof Headers || item instanceof URLSearchParams) return Object.fromEntries(item);
  if (types.isBoxedPrimitive(item)) return item.valueOf();
  const fields = item instanceof RegExp ? [] : gettersOf(item).flatMap((name) => readField(item, name));
  if (fields.length > 0) return Object.fromEntries(fields);
  const text = (item as { toString?(): string }).toString?.();
  return text === undefined || text.startsWith("[object ") ? item : text;
}

function gettersOf(item: object): string[] {
  const prototype = Object.getPrototypeOf(item) as object | null;
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([, it]) => "get" in it);
  return [...own.map(([name]) => name), ...gettersOf(prototype)];
}

/** A getter that throws is left out. So is one that gives the same class, as `negated` does without end. */
function readField(item: object, name: string): [string, unknown][] {
  try {
    const value: unknown = Reflect.get(item, name);
    return value instanceof item.constructor ? [] : [[name, value]];
  } catch {
    return [];
  }
}
