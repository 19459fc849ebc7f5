import { workerData, type MessagePort } from "node:worker_threads";
import { claimFiles, factsOf, type Batch } from "./batch.js";

const { batch, port } = workerData as { batch: Batch; port: MessagePort };
for (const index of claimFiles(batch)) {
  const facts = factsOf(batch, index);
  // How deep a file may nest depends on the thread's stack, so the main thread alone decides that.
  // The rest goes as JSON, which is read faster than a structured clone.
  if (!facts.problem) port.postMessage([index, JSON.stringify(facts)]);
}
