import { readFileSync } from "node:fs";

/** The top of the installed fitness-gate package. */
export const PACKAGE_ROOT = new URL("../../../", import.meta.url);

export function version(): string {
  return (JSON.parse(readFileSync(new URL("package.json", PACKAGE_ROOT), "utf8")) as { version: string })
    .version;
}
