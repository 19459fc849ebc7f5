import { closeSync, constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { stripVTControlCharacters } from "node:util";
import { findTool, GateError, maskFileText, printableLines, runTool, SECOND, withTempDir } from "#core";

/** Where the agent's output goes. */
export type Sinks = Record<"stdout" | "stderr", NodeJS.WriteStream>;

/** Far more than is shown, so that a secret of many lines is still whole when it is masked. */
const KEPT_BYTES = 64 * 1024;
const SHOWN_CHARACTERS = { stdout: 1000, stderr: 4000 };
/** A process that escaped its group can hold a pipe open for ever. */
const DRAIN_MS = SECOND;

/** Passes the agent's output on, and keeps its end. */
export interface Output {
  /** The agent's standard output and standard error. */
  readonly streams: [number | NodeJS.WriteStream, number];
  /** Call it once the agent has stopped. Gives the masked end of standard output, then of standard error. */
  close(): Promise<string>;
}

/** A terminal stays the agent's standard output, since a program that draws on it cannot draw on a pipe. */
export async function captureOutput({ stdout, stderr }: Sinks, checkout: string): Promise<Output> {
  const mkfifo = findTool("mkfifo", checkout);
  if (!mkfifo) throw new GateError("mkfifo was not found on PATH.", "Install coreutils, or add it to PATH.");
  const [out, err] = [stdout.isTTY ? undefined : await tap(stdout, mkfifo), await tap(stderr, mkfifo)];
  return {
    streams: [out?.fd ?? stdout, err.fd],
    async close() {
      const [printed, errors] = await Promise.all([out?.close() ?? "", err.close()]);
      const ends = [
        endOf(printed, checkout, SHOWN_CHARACTERS.stdout),
        endOf(errors, checkout, SHOWN_CHARACTERS.stderr),
      ];
      return ends.filter(Boolean).join("\n");
    },
  };
}

/** Masked before it is cut. Paths are made relative, so that a stack trace names the files of the repository. */
export function endOf(output: string, checkout: string, maxLength: number): string {
  const relative = output.replaceAll(`file://${checkout}/`, "").replaceAll(`${checkout}/`, "");
  const text = printableLines(stripVTControlCharacters(maskFileText(relative)).trimEnd()).join("\n");
  return text.length > maxLength ? `…${text.slice(-maxLength)}` : text;
}

async function tap(
  sink: NodeJS.WriteStream,
  mkfifo: string,
): Promise<{ fd: number; close(): Promise<string> }> {
  const { reader, writer } = await openPipe(mkfifo);
  let kept = Buffer.alloc(0);
  let closing = false;
  reader.on("error", () => {});
  reader.on("data", (chunk: Buffer) => {
    kept = Buffer.concat([kept, chunk]).subarray(-KEPT_BYTES);
    // Unlike `pipe`, this goes on after the sink has failed, so a closed log does not block the agent.
    if (!closing) reader.pause();
    sink.write(chunk, () => reader.resume());
  });
  return {
    fd: writer,
    async close() {
      closing = true;
      closeSync(writer);
      await finished(reader.resume(), { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => {});
      reader.destroy();
      return kept.toString();
    },
  };
}

/** Node's own "pipe" is a socket, and a program that logs to /dev/stderr cannot open that on Linux. */
function openPipe(mkfifo: string): Promise<{ reader: Socket; writer: number }> {
  return withTempDir("output", async (directory) => {
    const path = join(directory, "pipe");
    const { status, stderr } = await runTool(mkfifo, [path]);
    if (status !== 0) {
      const remedy = "Set TMPDIR to a folder that can hold a named pipe.";
      throw new GateError(`No pipe could be made for the agent's output: ${stderr.trim()}`, remedy);
    }
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { reader: new Socket({ fd, writable: false }), writer: openSync(path, "w") };
  });
}
