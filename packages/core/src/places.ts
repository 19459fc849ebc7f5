import type { Finding } from "./finding.js";

export interface Place {
  file?: string;
  symbol?: string;
}

/** Reads `FILE` or `FILE#SYMBOL`. A private member's own `#` follows a dot. */
export function parsePlace(text: string): Place {
  const path = text.replace(/^\.\//, "");
  const [, file = path, symbol] = /^(.*\.\w+)#(.+)$/s.exec(path) ?? [];
  return { file, symbol };
}

export function showPlace({ file = "", symbol }: Place): string {
  return symbol === undefined ? file : `${file}#${symbol}`;
}

/** A file holds its declarations, and a declaration its members. */
export function holds(outer: Place, inner: Place): boolean {
  if (outer.file === undefined || outer.file !== inner.file) return false;
  return outer.symbol === undefined || `${inner.symbol}.`.startsWith(`${outer.symbol}.`);
}

export function placeOf({ file, line, symbol }: Finding): Pick<Finding, "file" | "line" | "symbol"> {
  return { file, line, symbol };
}
