import { lstatSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join, normalize } from "node:path";
import { isInside, LIMITS } from "#core";
import type { Copy } from "#runner";
import type { Scenario } from "./schema.js";

/** Files there decide which code runs. */
const RESERVED = /(^|\/)(node_modules|\.git|\.npmrc|\.yarnrc(\.yml)?|\.node_modules|\.node_libraries)(\/|$)/i;

function locate(copy: Copy, path: string): { top: string; route: string } {
  const inHome = path.startsWith("~/");
  return {
    top: inHome ? join(copy.scratch, "home") : copy.root,
    route: normalize(inHome ? path.slice(2) : path),
  };
}

/** Creates a scenario's files. Gives the reason when one of them may not be created. */
export function seedFiles(copy: Copy, files: Scenario["files"] = {}): string | undefined {
  for (const [path, content] of Object.entries(files)) {
    const { top, route } = locate(copy, path);
    if (RESERVED.test(route)) return `it may not seed ${path}, which could choose the code that runs`;
    const parts = route.split("/").filter(Boolean);
    // The gate itself writes here, unconfined, so it never follows a link of the tree's.
    const existing = parts.map((_, at) => join(top, ...parts.slice(0, at + 1)));
    const file = route.endsWith("/") ? undefined : existing.pop()!;
    if (existing.some((it) => lstatSync(it, { throwIfNoEntry: false })?.isDirectory() === false)) {
      return `it seeds ${path}, below a link or a file`;
    }
    if (file && lstatSync(file, { throwIfNoEntry: false }))
      return `it seeds ${path} over a tracked or built file`;
    mkdirSync(existing.at(-1) ?? top, { recursive: true });
    if (file)
      writeFileSync(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  return undefined;
}

/** The text of a file that a scenario left. A link out of the copy, or anything but a file, counts as absent. */
export function readOutputFile(copy: Copy, path: string): string | undefined {
  const { top, route } = locate(copy, path);
  return readInside(top, join(top, route), LIMITS.fileSize.most)?.toString();
}

/** Reads what untrusted code may have replaced with a link, a pipe or something huge. */
export function readInside(top: string, path: string, mostBytes = Infinity): Buffer | undefined {
  try {
    const real = realpathSync(path);
    const status = statSync(real);
    return isInside(top, real) && status.isFile() && status.size <= mostBytes
      ? readFileSync(real)
      : undefined;
  } catch {
    return undefined;
  }
}
