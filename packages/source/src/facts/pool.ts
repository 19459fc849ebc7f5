import { availableParallelism } from "node:os";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Batch } from "./batch.js";
import type { FileFacts } from "./format.js";

/** A thread must load and warm up a compiler of its own, so it pays only for this much source. */
const BYTES_PER_WORKER = 2 * 1024 * 1024;
const MOST_WORKERS = 3;
/** The main thread takes one core, and V8's optimiser and collector another. */
const BUSY_CORES = 2;

/** The facts of each file. It loads the compiler, and spreads a large job over the spare cores. */
export async function readAllFacts(
  files: readonly { path: string; bytes: Uint8Array }[],
  cores = availableParallelism(),
): Promise<FileFacts[]> {
  const batch = batchOf(files);
  const count = Math.min(Math.floor(batch.bytes.length / BYTES_PER_WORKER), cores - BUSY_CORES, MOST_WORKERS);
  const helpers = Array.from({ length: count }, () => {
    const { port1: inbox, port2: port } = new MessageChannel();
    const options = { workerData: { batch, port }, transferList: [port], execArgv: [] };
    // Whatever a worker fails to deliver, this thread reads itself.
    return {
      inbox,
      worker: new Worker(new URL("worker.js", import.meta.url), options).on("error", () => {}),
    };
  });
  try {
    const { claimFiles, factsOf } = await import("./batch.js");
    const facts = new Map<number, FileFacts>();
    for (const index of claimFiles(batch)) facts.set(index, factsOf(batch, index));
    for (const { inbox } of helpers) {
      for (let mail = receiveMessageOnPort(inbox); mail; mail = receiveMessageOnPort(inbox)) {
        const [index, json] = mail.message as [number, string];
        facts.set(index, JSON.parse(json) as FileFacts);
      }
    }
    return files.map((_, index) => facts.get(index) ?? factsOf(batch, index));
  } finally {
    await Promise.all(helpers.map(({ worker }) => worker.terminate()));
  }
}

function batchOf(files: readonly { path: string; bytes: Uint8Array }[]): Batch {
  let size = 0;
  const ends = files.map(({ bytes }) => (size += bytes.length));
  const bytes = new Uint8Array(new SharedArrayBuffer(size));
  files.forEach((file, index) => bytes.set(file.bytes, ends[index - 1] ?? 0));
  return {
    paths: files.map(({ path }) => path),
    bytes,
    ends,
    next: new Int32Array(new SharedArrayBuffer(4)),
  };
}
