import type { Project } from "../project.js";
import { below, joinPath } from "../paths.js";
import type { Role } from "./role.js";

/** What a walk from the entry points has learnt of one file. */
export interface FileUsage {
  path: string;
  /** Production runs it. */
  isLoaded: boolean;
  /** Production uses something that it declares or does. A barrel loads a file without that. */
  isUsed: boolean;
  /** Production imports it, if only for its types. */
  isNeeded: boolean;
  /** Its text shows that a bundler wrote it. */
  isBundle: boolean;
  /** Its header says that a tool wrote it. */
  saysGenerated: boolean;
  /** Loading it does more than declare things. */
  hasSideEffects: boolean;
  /** It has a shebang, or it has side effects and exports nothing. */
  isProgram: boolean;
  /** What it imports, as written and as files of the tree. */
  specifiers: readonly string[];
  imports: readonly string[];
  /** The files whose exports it passes on. */
  reexports: readonly string[];
}

/**
 * Why a source file is not judged. `tooling` is development code at a path that does not say so.
 * `unjudged` may be production, but nothing can be said of its use.
 */
export interface Exemption {
  role: Exclude<Role, "production"> | "tooling" | "unjudged";
  reason: string;
  /** It lies among production code, and is exempt only for what its text or another file says of it. */
  isAmongProduction?: true;
}

/** The folder just below a file's package, such as `packages/core/src`; the package's own for a file at its top. */
export function topFolderOf({ packages }: Project, path: string): string {
  const { folder } = packages.around(path);
  return joinPath(folder, /^[^/]+(?=\/)/.exec(below(folder, path))?.[0] ?? "");
}
