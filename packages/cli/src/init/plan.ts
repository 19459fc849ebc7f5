import { chmod, mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

/** One thing that `init` does. It is shown before it is done. */
export interface Change {
  /** Absolute, for a file. */
  path?: string;
  summary: string;
  /** The text that the person should see first. */
  preview?: string;
  apply: () => Promise<unknown>;
}

export interface Plan {
  changes: Change[];
  /** What the person should know, or still has to do. */
  notices: string[];
}

export function writeChange(
  path: string,
  summary: string,
  content: string,
  options: { executable?: true; preview?: string } = {},
): Change {
  return {
    path,
    summary,
    preview: options.preview,
    async apply() {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
      if (options.executable) await chmod(path, 0o755);
    },
  };
}
