import { extname } from "node:path";
import { decodeText, isRegularFile, type Snapshot } from "#core";
import { isSourcePath, loadFunctionReader, type SourceFunction } from "#source";

/** Lists of functions, by blob and extension. They depend on nothing else, so trees and runs can share them. */
export type FunctionStore = Map<string, SourceFunction[]>;

/** The committed source files of one tree, each read and parsed at most once. */
export class Sources {
  private readonly texts = new Map<string, Promise<string>>();

  constructor(
    readonly snapshot: Snapshot,
    private readonly store: FunctionStore,
  ) {}

  has(path: string): boolean {
    return isSourcePath(path) && isRegularFile(this.snapshot.files.get(path));
  }

  keyOf(path: string): string {
    return `${this.snapshot.files.get(path)?.id}${extname(path)}`;
  }

  async textsOf(paths: readonly string[]): Promise<Map<string, string>> {
    const wanted = paths.filter((path) => this.has(path));
    const unread = wanted.filter((path) => !this.texts.has(path));
    const reading = unread.length > 0 ? this.snapshot.read(unread) : undefined;
    for (const path of unread)
      this.texts.set(
        path,
        reading!.then((files) => decodeText(files.get(path)!)),
      );
    return new Map(
      await Promise.all(wanted.map(async (path) => [path, await this.texts.get(path)!] as const)),
    );
  }

  async functionsOf(paths: readonly string[]): Promise<Map<string, SourceFunction[]>> {
    const wanted = paths.filter((path) => this.has(path));
    const unknown = wanted.filter((path) => !this.store.has(this.keyOf(path)));
    if (unknown.length > 0) {
      const [reader, texts] = await Promise.all([loadFunctionReader(), this.textsOf(unknown)]);
      for (const [path, text] of texts) {
        if (this.store.has(this.keyOf(path))) continue;
        // Committed build output stands for its sources, which are listed in its place.
        const isOutput =
          /\.[cm]?js$/.test(path) &&
          /^\/\/# sourceMappingURL=\S+\s*$/.test(text.slice(text.trimEnd().lastIndexOf("\n") + 1));
        this.store.set(this.keyOf(path), isOutput ? [] : reader.listFunctions(path, text));
      }
    }
    return new Map(wanted.map((path) => [path, this.store.get(this.keyOf(path))!]));
  }
}
