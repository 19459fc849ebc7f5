// `#compiler` has ts-morph's types and this file's code: ts-morph's own compiler, without its wrappers.
import { isAscii } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { noteUncached, readCompiled } from "./compiler-cache.js";

const require = createRequire(import.meta.url);

function loadCompiler(): unknown {
  const filename = join(
    dirname(createRequire(require.resolve("ts-morph")).resolve("@ts-morph/common")),
    "typescript.js",
  );
  // Another version of ts-morph may keep it elsewhere.
  if (!existsSync(filename)) return (require("ts-morph") as { ts: unknown }).ts;
  const bytes = readFileSync(filename);
  const stamp = crc32(bytes);
  const cachedData = readCompiled(stamp);
  const source = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  const script = new Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, {
    filename,
    cachedData,
  });
  if (!cachedData || script.cachedDataRejected) noteUncached(script, stamp);
  const module = { exports: {} };
  (script.runInThisContext() as (...scope: unknown[]) => void)(
    module.exports,
    createRequire(filename),
    module,
    filename,
    dirname(filename),
  );
  return module.exports;
}

export const ts = loadCompiler();
