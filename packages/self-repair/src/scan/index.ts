import { Worker } from "node:worker_threads";
import { assertNotBundled, GateError, installedFile } from "#core";

export interface ScanFile {
  /** The name shown in hits. */
  name: string;
  path: string;
}

export interface ScanJob {
  files: readonly ScanFile[];
  find: RegExp | "errors" | "lines";
  /** Lines on each side of a hit. */
  context: number;
  /** For logs: the last hits of each file, newest first. Otherwise the first hits, and binary files are skipped. */
  newest: boolean;
  max: number;
}

export interface Hit {
  file: string;
  /** Absent where the scan began in the middle of a large file. */
  line?: number | undefined;
  before: string[];
  text: string;
  after: string[];
}

const TICK_MS = 250;
const STALLED_TICKS = 8;
const TOTAL_TICKS = 480;

/** Searches in a thread of its own, since nothing else can stop a regular expression that backtracks. */
export async function scan(job: ScanJob, signal: AbortSignal | undefined): Promise<Hit[]> {
  assertNotBundled("search");
  const heartbeat = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(installedFile("packages/self-repair/dist/scan/worker.js"), {
    workerData: { job, heartbeat },
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  });
  let watchdog: NodeJS.Timeout | undefined;
  try {
    return await new Promise<Hit[]>((done, fail) => {
      worker.once("message", done).once("error", fail);
      let [ticks, movedAt, lines] = [0, 0, 0];
      watchdog = setInterval(() => {
        ticks++;
        const now = Atomics.load(heartbeat, 0);
        if (now !== lines || now === 0) [movedAt, lines] = [ticks, now];
        if (signal?.aborted) fail(signal.reason);
        else if (ticks - movedAt >= STALLED_TICKS || ticks >= TOTAL_TICKS) fail(timedOut());
      }, TICK_MS);
    });
  } finally {
    clearInterval(watchdog);
    await worker.terminate();
  }
}

function timedOut(): GateError {
  return new GateError(
    "The search timed out.",
    'Search less, avoid nested repetition such as (a+)+, or set "literal".',
  );
}
