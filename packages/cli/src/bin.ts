#!/usr/bin/env node
import Module from "node:module";
import { availableParallelism, constants } from "node:os";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";

// Node ships its own modules compiled for the default flags, so those that every command needs load first.
const require = Module.createRequire(import.meta.url);
for (const name of ["assert", "child_process", "crypto", "fs/promises", "zlib"]) require(`node:${name}`);

// V8's defaults suit a server. A check ends before code that was inlined has paid for its compilation, keeps
// most of what it allocates, and does not mind a pause. The flags come before the cache, because compiled code
// is cached for one set of them.
setFlagsFromString("--no-turbo-inlining --semi-space-growth-factor=16 --no-incremental-marking");
// The optimiser would take up to four threads, and on a small machine keep the check itself waiting for a core.
if (Number.parseInt(process.versions.node) >= 22)
  setFlagsFromString(`--concurrent-turbofan-max-threads=${Math.max(1, availableParallelism() - 1)}`);

// Node 22.8 and later can keep compiled code between runs, and run what they find there. By default that is
// in the temporary directory, where a patch's tests can write. So it goes inside this installation: whoever
// can write there could replace this very file. A read-only installation runs without the cache.
const { enableCompileCache } = Module as { enableCompileCache?: (directory: string) => void };
enableCompileCache?.(fileURLToPath(new URL("../../../node_modules/.cache/fitness-gate", import.meta.url)));

// Each write of the output reports its own failure. Without a listener, the event would end the process.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// Until a command has answered, every way out means "cannot judge": Node's own 0 and 1 are verdicts here.
process.exitCode = 2;
process.on("uncaughtException", (error) => {
  process.stderr.write(`fitness-gate: Unexpected failure: ${JSON.stringify(String(error))}\n`);
  process.exit(2);
});

const interrupt = new AbortController();
let interruptedStatus: number | undefined;
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(name, () => {
    interruptedStatus ??= 128 + constants.signals[name];
    interrupt.abort(Object.assign(new Error(`Interrupted by ${name}.`), { signal: name }));
  });
}

// A static import would be compiled before the cache is on.
const { main } = await import("./main.js");
const status = await main(process.argv.slice(2), interrupt.signal);
process.exitCode = status === 2 ? (interruptedStatus ?? status) : status;
// Output that a stalled reader has not taken would keep an interrupted process alive.
if (interrupt.signal.aborted && process.stdout.writableLength > 0) process.exit();
