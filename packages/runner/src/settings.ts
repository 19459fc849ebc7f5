/** How a tree is installed, built and confined. */
export interface RunnerSettings {
  /** Shell command that installs dependencies. */
  install?: string | undefined;
  /** Shell command that builds the tree. */
  build?: string | undefined;
  /** `auto`, the default, uses bubblewrap where it works. */
  confinement?: "auto" | "required" | "off" | undefined;
  /** Further paths that confined code may read. */
  mounts?: readonly string[] | undefined;
  /** Variables that every command gets. */
  env?: Readonly<Record<string, string>> | undefined;
  /** False runs `install` even when the repository's node_modules would do. */
  reuseModules?: boolean | undefined;
  /** The limit for each command that names none of its own. */
  timeoutSeconds?: number | undefined;
}

export const DEFAULT_TIMEOUT_SECONDS = 900;
