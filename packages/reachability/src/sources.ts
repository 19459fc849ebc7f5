import { extname } from "node:path";
import { decodeText, isRegularFile, isSourcePath, shebangRuntime, type Snapshot } from "#core";
import { loadFunctionReader, type SourceFunction } from "#source";
import { isBuiltFromOthers, mapAddressOf } from "./generated.js";

/** Lists of functions, by blob and extension. They depend on nothing else, so trees and runs can share them. */
export type FunctionStore = Map<string, SourceFunction[]>;

/** The committed source files of one tree, each read and parsed at most once. */
export class Sources {
  private readonly texts = new Map<string, Promise<string>>();
  /** Lists that depend on other files too, so the store cannot hold them. */
  private readonly treeSpecific = new Map<string, SourceFunction[]>();

  constructor(
    readonly snapshot: Snapshot,
    private readonly store: FunctionStore,
  ) {}

  get paths(): string[] {
    return [...this.snapshot.files.keys()].filter((path) => this.has(path));
  }

  has(path: string): boolean {
    const entry = this.snapshot.files.get(path);
    const mayBeScript = extname(path) === "" && (entry?.mode === "100755" || /(^|\/)bin\//.test(path));
    return (isSourcePath(path) || mayBeScript) && isRegularFile(entry);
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

  /** False for a script in another language, and for build output that stands for other committed files. */
  async isOwnCode(path: string, text: string): Promise<boolean> {
    const address = mapAddressOf(path, text);
    if (address === undefined) return isSourcePath(path) || shebangRuntime(text) !== undefined;
    return !(await isBuiltFromOthers(this.snapshot, { path, text, address }, await loadFunctionReader()));
  }

  async functionsOf(paths: readonly string[]): Promise<Map<string, SourceFunction[]>> {
    const wanted = paths.filter((path) => this.has(path));
    const known = (path: string): SourceFunction[] | undefined =>
      this.treeSpecific.get(path) ?? this.store.get(this.keyOf(path));
    const unknown = wanted.filter((path) => !known(path));
    if (unknown.length > 0) {
      const [reader, texts] = await Promise.all([loadFunctionReader(), this.textsOf(unknown)]);
      for (const [path, text] of texts) {
        if (known(path)) continue;
        const functions = (await this.isOwnCode(path, text)) ? reader.listFunctions(path, text) : [];
        if (mapAddressOf(path, text) === undefined) this.store.set(this.keyOf(path), functions);
        else this.treeSpecific.set(path, functions);
      }
    }
    return new Map(wanted.map((path) => [path, known(path)!]));
  }
}
