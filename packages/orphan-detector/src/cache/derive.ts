import { decodeText, type Snapshot } from "#core";
import type { Store } from "./store.js";

/** Something that depends only on a file's bytes and on the `variant` of its path. */
export interface Derivation<Value> {
  name: string;
  variant?: (path: string) => string;
  /** Gives the values of these files, in their order. */
  make: (files: readonly { path: string; text: string }[]) => Value[] | Promise<Value[]>;
}

/** Bounds the text that is held at one time. */
const BATCH = 4000;

/** The value for each file. Only those that the store lacks are read. */
export async function derive<Value>(
  { snapshot, store }: { snapshot: Snapshot; store: Store },
  paths: Iterable<string>,
  { name, variant, make }: Derivation<Value>,
): Promise<Map<string, Value>> {
  const keyOf = (path: string): string => `${name}:${variant?.(path) ?? ""}:${snapshot.files.get(path)!.id}`;
  const values = new Map([...paths].map((path) => [path, store.get<Value>(keyOf(path))]));
  const missing = [...values.keys()].filter((path) => values.get(path) === undefined);
  for (let at = 0; at < missing.length; at += BATCH) {
    const contents = await snapshot.read(missing.slice(at, at + BATCH));
    const files = [...contents].map(([path, bytes]) => ({
      path,
      get text() {
        return decodeText(bytes);
      },
    }));
    const made = await make(files);
    files.forEach(({ path }, index) => values.set(path, store.set(keyOf(path), made[index]!)));
  }
  return values as Map<string, Value>;
}
