import { createHash } from "node:crypto";

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The same for the same rows, in whatever order they come. */
export function digestRows(rows: readonly unknown[]): string {
  return digest(
    rows
      .map((row) => JSON.stringify(row))
      .toSorted()
      .join("\n"),
  );
}
