// V8's compiled form of the compiler, which loads in a third of the time that its source takes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { writeAtomically } from "#core";

const FILE = "compiler.bin";

let folder: string | undefined;
/** The compiler, while it was loaded from source and its compiled form is not kept anywhere. */
let uncached: { script: Script; stamp: number } | undefined;

/** Says where to look, should the compiler be loaded later. Only a folder as trusted as git's hooks will do. */
export function offerCompilerCache(directory: string): void {
  folder = directory;
}

/** V8 checks that the code is its own, but neither its source nor that it is whole. A checksum does both. */
export function readCompiled(stamp: number): Buffer | undefined {
  try {
    const bytes = folder === undefined ? undefined : readFileSync(join(folder, FILE));
    return bytes && bytes.readUInt32BE(0) === crc32(bytes.subarray(4), stamp) ? bytes.subarray(4) : undefined;
  } catch {
    return undefined;
  }
}

export function noteUncached(script: Script, stamp: number): void {
  uncached = { script, stamp };
}

/** Call it after parsing, so that the parser's functions are compiled too. A failure only costs time. */
export async function keepCompiler(directory: string): Promise<void> {
  if (!uncached) return;
  const code = uncached.script.createCachedData();
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(crc32(code, uncached.stamp));
  uncached = undefined;
  await writeAtomically(join(directory, FILE), Buffer.concat([checksum, code])).catch(() => {});
}
