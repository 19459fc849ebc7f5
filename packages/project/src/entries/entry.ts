/** A file from which the walk starts. */
export interface EntryPoint {
  file: string;
  /**
   * A `program` is run, so its exports are not roots. A host calls what a `hosted` file exports. The
   * exports of an `api` file are for a published package's users.
   */
  kind: "program" | "hosted" | "api";
  /** What makes it one, such as "bin in package.json". This is for people to read, and decides nothing. */
  reason: string;
  /** An HTML page loads it, so the page's other scripts and handlers can use its globals. */
  isInPage?: true;
  /** Bun or `deno serve` runs this `program`, and serves HTTP with its default export. */
  isServed?: true;
  /** The only exports of a `hosted` file that are used, where that is known. */
  names?: string[];
  /** The folder whose files a framework or a generator loads by their place, as it does this one. */
  servedFolder?: string;
}

/** A glob under a key that is not known, in the file `by`. It makes no entry points. */
export interface UnknownGlob {
  glob: string;
  by: string;
  files: string[];
}

/** A `bin` for which no source file was found, and the package.json that names it. */
export interface MissingEntry {
  file: string;
  target: string;
}

export function entryPoints(
  files: readonly string[],
  kind: EntryPoint["kind"],
  reason: string,
): EntryPoint[] {
  return files.map((file) => ({ file, kind, reason }));
}
