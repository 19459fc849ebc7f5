import type { Finding } from "#core";
import { hideSecrets } from "./scanner.js";

/** Titles of tests, fields of skills and the reviewer's words are quoted, and any of them may hold a secret. */
export async function withoutSecrets(findings: readonly Finding[]): Promise<Finding[]> {
  return (await hideIn(findings)) as Finding[];
}

async function hideIn(value: unknown): Promise<unknown> {
  if (typeof value === "string") return hideSecrets("finding", value);
  if (Array.isArray(value)) return Promise.all(value.map(hideIn));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    await Promise.all(Object.entries(value).map(async ([key, item]) => [key, await hideIn(item)])),
  );
}
