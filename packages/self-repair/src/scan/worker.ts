import { statSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { errorCode } from "#core";
import type { Hit, Job, ScanFile } from "./index.js";
import { isErrorLine, readBlocks } from "./lines.js";

const TAIL_BYTES = 1 << 21;
const STACK_LINES = 8;

const { job, heartbeat } = workerData as { job: Job; heartbeat: Int32Array };
const { find, context, newest } = job;
const isWanted =
  find === "errors" ? isErrorLine : find === "lines" ? Boolean : (line: string) => find.test(line);

const hits: Hit[] = [];
for (const file of job.files) {
  if (hits.length >= job.most) break;
  hits.push(...(await scanOrExplain(file, job.most - hits.length)));
}
parentPort!.postMessage(hits);

async function scanOrExplain(file: ScanFile, most: number): Promise<Hit[]> {
  try {
    const start = find === "lines" && !file.path.endsWith(".gz") ? statSync(file.path).size - TAIL_BYTES : 0;
    // The first line after a jump is a fragment, so one more is read than is kept.
    const tail = start > 0 ? await scanFile(file, most + 1, start) : [];
    return tail.length > most ? tail.slice(0, most) : await scanFile(file, most, 0);
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    return [{ file: file.name, before: [], text: `(this file could not be read: ${code})`, after: [] }];
  }
}

async function scanFile({ name, path }: ScanFile, most: number, start: number): Promise<Hit[]> {
  let found: Hit[] = [];
  let open: Hit[] = [];
  const before: string[] = [];
  let number = 1;
  for await (const block of readBlocks(path, start)) {
    if (!newest && block.includes("\0")) return [];
    const lines = (number === 1 ? block.replace(/^\ufeff/, "") : block).split(/\r?\n/);
    const complete = lines.at(-1) === "";
    if (complete) lines.pop();
    for (const text of lines) {
      heartbeat[0]!++;
      if (open.length > 0) open = open.filter((hit) => takesAfter(hit, text));
      if (isWanted(text) && (newest || found.length < most)) {
        const hit = {
          file: name,
          line: start === 0 ? number : undefined,
          before: [...before],
          text,
          after: [],
        };
        found.push(hit);
        open.push(hit);
      }
      if (context > 0 && before.push(text) > context) before.shift();
      number++;
    }
    if (!complete) number--;
    if (newest) found = found.slice(-most);
    else if (found.length >= most && open.length === 0) break;
  }
  return newest ? found.reverse() : found;
}

/** An error takes its stack trace along. */
function takesAfter(hit: Hit, line: string): boolean {
  const isStack = find === "errors" && hit.after.length < STACK_LINES && /^\s+\S/.test(line);
  if (!isStack && hit.after.length >= context) return false;
  hit.after.push(line);
  return true;
}
