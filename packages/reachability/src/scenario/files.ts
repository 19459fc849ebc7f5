import { lstatSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join, normalize } from "node:path";
import { isInside, LIMITS } from "#core";
import type { Copy } from "#runner";
import { listOf } from "../settings.js";
import type { Scenario } from "./schema.js";

/** At the root, so that a package can import itself by name. */
export const LIBRARY_SCRIPT = "fitness-gate-scenario.mjs";

/** A scenario may not create these, because they decide which code runs. */
const RESERVED =
  /(^|\/)(node_modules|\.git|\.npmrc|\.yarnrc(\.yml)?|\.node_modules|\.node_libraries|\.bun|\.?bunfig\.toml|deno\.jsonc?)(\/|$)/i;

function locate(copy: Copy, path: string): { root: string; relativePath: string } {
  const inHome = path.startsWith("~/");
  return {
    root: inHome ? join(copy.scratch, "home") : copy.root,
    relativePath: normalize(inHome ? path.slice(2) : path),
  };
}

/** Where a path of a scenario lies. */
export function pathInCopy(copy: Copy, path: string): string {
  const { root, relativePath } = locate(copy, path);
  return join(root, relativePath);
}

/** The files that a scenario starts with, a library's script among them. */
export function seedsOf({ files, script }: Scenario): NonNullable<Scenario["files"]> {
  return { ...files, ...(script !== undefined && { [LIBRARY_SCRIPT]: listOf(script).join("\n") }) };
}

/** Creates a scenario's files. Returns the reason when one of them may not be created. */
export function seedFiles(copy: Copy, files: Scenario["files"] = {}): string | undefined {
  for (const [path, content] of Object.entries(files)) {
    const { root, relativePath } = locate(copy, path);
    if (RESERVED.test(relativePath)) return `it may not seed ${path}, which could choose the code that runs`;
    const parts = relativePath.split("/").filter(Boolean);
    // The gate writes these files from outside the sandbox, so it must not follow a link in the tree.
    const existing = parts.map((_, at) => join(root, ...parts.slice(0, at + 1)));
    const file = relativePath.endsWith("/") ? undefined : existing.pop()!;
    if (existing.some((it) => lstatSync(it, { throwIfNoEntry: false })?.isDirectory() === false)) {
      return `it seeds ${path}, below a link or a file`;
    }
    if (file && lstatSync(file, { throwIfNoEntry: false }))
      return `it seeds ${path} over a tracked or built file`;
    mkdirSync(existing.at(-1) ?? root, { recursive: true });
    if (file)
      writeFileSync(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  return undefined;
}

/** The text of a file that a scenario left. A link out of the copy, or anything but a file, counts as absent. */
export function readOutputFile(copy: Copy, path: string): string | undefined {
  const { root, relativePath } = locate(copy, path);
  return readInside(root, join(root, relativePath), LIMITS.fileSize.most)?.toString();
}

/** Reads what untrusted code may have replaced with a link, a pipe or something huge. */
export function readInside(root: string, path: string, maxBytes = Infinity): Buffer | undefined {
  try {
    const real = realpathSync.native(path);
    const status = statSync(real);
    return isInside(root, real) && status.isFile() && status.size <= maxBytes
      ? readFileSync(real)
      : undefined;
  } catch {
    return undefined;
  }
}
