/** Files that a framework or a platform loads because of their path, though nothing imports them. */
export interface Convention {
  name: string;
  /** The page of its documentation that describes them. */
  docs: `https://${string}`;
  /** It applies to a package that has one of these dependencies. */
  dependencies?: readonly string[];
  /** It also applies to a package that holds one of these files. */
  markers?: readonly string[];
  /** The name of its configuration, without the extension. A folder that holds one is the root of an application. */
  config?: string;
  /** Globs from the package's folder, without the extension. One that starts with `!` takes files out. */
  files: readonly string[];
  /** The name of the file or folder that it generates, which imports only `files` and is often not committed. */
  generates?: string;
}
