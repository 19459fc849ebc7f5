import { spawn } from "node:child_process";
import { enforceLimit, GateError, objectId, TRUE_HISTORY, type Repository } from "#core";

export type ReadObject = (id: string, type: "commit" | "tree" | "blob") => Promise<Buffer>;

interface Request {
  id: string;
  type: string;
  done(body: Buffer): void;
  fail(reason: unknown): void;
}

/**
 * Lends `use` one `git cat-file` that answers as it is asked. A walk learns what to read next from
 * what it has just read, and a process for each level would cost more than the walk.
 */
export async function withObjects<T>(
  repository: Repository,
  use: (read: ReadObject) => Promise<T>,
): Promise<T> {
  const { gitPath, root, env, signal } = repository;
  signal?.throwIfAborted();
  const child = spawn(gitPath, [...TRUE_HISTORY, "cat-file", "--batch"], { cwd: root, env });
  const waiting = new Map<number, Request>();
  let asked = 0;
  let failure: unknown;
  let stderr = "";
  const stop = (reason: unknown): void => {
    failure ??= reason;
    for (const request of waiting.values()) request.fail(failure);
    waiting.clear();
    child.kill();
  };
  const abort = (): void => stop(signal?.reason);
  const take = answerParser(waiting);
  signal?.addEventListener("abort", abort, { once: true });
  child.stdin.on("error", () => {});
  child.stderr.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
  child.stdout.on("data", (chunk: Buffer) => {
    try {
      if (failure === undefined) take(chunk);
    } catch (error) {
      stop(error);
    }
  });
  child.on("error", (error) => (stderr += error.message));
  const closed = new Promise<void>((done) => {
    child.on("close", (status) => {
      stop(damaged(`git cat-file failed: ${stderr.trim() || `exit status ${status}`}`));
      done();
    });
  });
  const ask: ReadObject = (id, type) =>
    new Promise((done, fail) => {
      if (failure !== undefined) return fail(failure);
      waiting.set(asked++, { id, type, done, fail });
      // Questions of one turn of the event loop go out in one write.
      if (!child.stdin.writableCorked) {
        child.stdin.cork();
        process.nextTick(() => child.stdin.uncork());
      }
      child.stdin.write(`${id}\n`);
    });
  // git hands out whatever is stored under an id, and a signature covers only the id.
  const read: ReadObject = async (id, type) => {
    const bytes = await ask(id, type);
    if (objectId(repository.objectFormat, type, bytes) === id) return bytes;
    throw new GateError(
      `The ${type} stored as ${id} has other content than its id says.`,
      "Work in a fresh clone; `git fsck` shows the damage in this one.",
    );
  };
  try {
    return await use(read);
  } finally {
    signal?.removeEventListener("abort", abort);
    child.stdin.end();
    await closed;
  }
}

/** Answers come in the order of the questions, each as "id type size", the content and a line break. */
function answerParser(waiting: Map<number, Request>): (chunk: Buffer) => void {
  let answered = 0;
  let header = "";
  let body: Buffer | undefined;
  let filled = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      const request = waiting.get(answered);
      if (!request) throw damaged("git cat-file answered a question that nobody asked.");
      if (body) {
        const copied = chunk.copy(body, filled, at);
        at += copied;
        filled += copied;
        if (filled < body.length) return;
        waiting.delete(answered++);
        request.done(body.subarray(0, -1));
        body = undefined;
        continue;
      }
      const end = chunk.indexOf("\n", at);
      header += chunk.toString("latin1", at, end === -1 ? chunk.length : end);
      if (end === -1) return;
      body = Buffer.allocUnsafe(announcedSize(header, request) + 1);
      [header, filled, at] = ["", 0, end + 1];
    }
  };
}

function announcedSize(header: string, request: Request): number {
  const [id, type, size] = header.split(" ");
  if (id !== request.id || type !== request.type) {
    throw damaged(`The ${request.type} ${request.id} is missing from the repository.`);
  }
  enforceLimit("fileSize", Number(size), `Object ${id}`);
  return Number(size);
}

function damaged(cause: string): GateError {
  return new GateError(
    cause,
    "Fetch the whole history (`git fetch --unshallow`), or find the damage with `git fsck`.",
  );
}
