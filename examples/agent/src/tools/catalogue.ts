import { readFileSync } from "node:fs";

/** Each item with its price, as the supplier writes it. */
export function readCatalogue(): Map<string, string> {
  const text = readFileSync(new URL("../../data/prices.json", import.meta.url), "utf8");
  return new Map(Object.entries(JSON.parse(text) as Record<string, string>));
}
