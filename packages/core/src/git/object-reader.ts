import { spawn } from "node:child_process";
import { GateError } from "../errors.js";
import { enforceLimit, LIMITS } from "../limits.js";
import { READ_ONLY_SETTINGS } from "./environment.js";
import type { Repository } from "./repository.js";

export interface GitObject {
  type: string;
  bytes: Buffer;
}

export interface ReadOptions {
  /** What an error calls the object, such as its path. Asked only when there is an error. */
  nameOf?: (id: string) => string;
  /** A larger object is skipped, as if it were missing. */
  maxBytes?: number;
}

/** Reads one object by its full id. `undefined` if the repository does not have it. */
export type ObjectReader = (id: string, options?: ReadOptions) => Promise<GitObject | undefined>;

interface Request extends ReadOptions {
  id: string;
  resolve(object: GitObject | undefined): void;
  reject(reason: unknown): void;
}

const REMEDY =
  "Fetch the whole history (`git fetch --unshallow`; in a partial clone, `git fetch --refetch --no-filter`), or find the damage with `git fsck`.";

export function missingObject(id: string, type = "object"): GateError {
  return new GateError(`The ${type} ${id} is missing from the repository.`, REMEDY);
}

interface CatFile {
  read: ObjectReader;
  close(): Promise<void>;
}

const inUse = new WeakMap<Repository, { users: number; catFile?: CatFile }>();

/**
 * Keeps one `git cat-file` running from the first read until `use` ends. A walk learns what to read next from
 * what it has just read, and starting a process for each step would cost more than the walk. Calls that
 * overlap share the process, so wrapping a task in one serves every read of that task.
 */
export async function withObjectReader<T>(
  repository: Repository,
  use: (read: ObjectReader) => Promise<T>,
): Promise<T> {
  repository.signal?.throwIfAborted();
  const shared = inUse.get(repository) ?? { users: 0 };
  inUse.set(repository, shared);
  shared.users++;
  try {
    return await use(async (id, options) => (shared.catFile ??= startCatFile(repository)).read(id, options));
  } finally {
    if (--shared.users === 0) {
      inUse.delete(repository);
      await shared.catFile?.close();
    }
  }
}

function startCatFile({ gitPath, root, env, signal }: Repository): CatFile {
  signal?.throwIfAborted();
  const args = [...READ_ONLY_SETTINGS, "cat-file", "--batch-command", "--buffer"];
  const child = spawn(gitPath, args, { cwd: root, env, windowsHide: true });
  const responses = new ResponseParser();
  let commands = "";
  let stderr = "";
  let failure: unknown;

  const stop = (reason: unknown): void => {
    responses.rejectAll((failure ??= reason));
    child.kill();
  };
  const abort = (): void => stop(signal?.reason);
  signal?.addEventListener("abort", abort, { once: true });
  // If git exits early, its status and standard error say more than the broken pipe does.
  child.stdin.on("error", () => {});
  child.stderr.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
  child.stdout.on("data", (chunk: Buffer) => {
    try {
      if (failure === undefined) responses.push(chunk);
    } catch (error) {
      stop(error);
    }
  });
  child.on("error", (error) => (stderr += error.message));
  const closed = new Promise<void>((resolve) => {
    child.on("close", (status) => {
      stop(new GateError(`git cat-file failed: ${stderr.trim() || `exit status ${status}`}`, REMEDY));
      resolve();
    });
  });

  const flush = (): void => {
    child.stdin.write(`${commands}flush\n`);
    commands = "";
  };
  const read: ObjectReader = (id, options) =>
    new Promise((resolve, reject) => {
      if (failure !== undefined) return reject(failure);
      responses.expect({ id, resolve, reject, ...options });
      // Reads that are requested together go out in one write, and git buffers its answers to them.
      if (commands === "") process.nextTick(flush);
      commands += `contents ${id}\n`;
    });

  const close = (): Promise<void> => {
    signal?.removeEventListener("abort", abort);
    child.stdin.end();
    return closed;
  };
  return { read, close };
}

/** git answers in the order of the requests: "ID TYPE SIZE", the content and a line break; or "ID missing". */
class ResponseParser {
  readonly #pending = new Map<number, Request>();
  #requested = 0;
  #answered = 0;
  #header = "";
  /** The object being received. One that is being skipped has no `bytes`. */
  #body: { type: string; bytes: Buffer | undefined; remaining: number } | undefined;

  expect(request: Request): void {
    this.#pending.set(this.#requested++, request);
  }

  rejectAll(reason: unknown): void {
    for (const request of this.#pending.values()) request.reject(reason);
    this.#pending.clear();
  }

  push(chunk: Buffer): void {
    for (let at = 0; at < chunk.length;) {
      at = this.#body ? this.#readBody(chunk, at) : this.#readHeader(chunk, at);
    }
  }

  #readHeader(chunk: Buffer, start: number): number {
    const end = chunk.indexOf("\n", start);
    this.#header += chunk.toString("latin1", start, end === -1 ? chunk.length : end);
    if (end === -1) return chunk.length;
    const [id, type = "", size] = this.#header.split(" ");
    this.#header = "";
    const request = this.#pending.get(this.#answered);
    if (!request || request.id !== id) {
      throw new GateError("git cat-file sent an object that was not requested.", REMEDY);
    }
    if (size === undefined) this.#resolve(undefined);
    else this.#body = { type, bytes: allocate(Number(size), request), remaining: Number(size) + 1 };
    return end + 1;
  }

  #readBody(chunk: Buffer, start: number): number {
    const body = this.#body!;
    const { type, bytes } = body;
    const end = Math.min(chunk.length, start + body.remaining);
    if (bytes) chunk.copy(bytes, bytes.length - body.remaining, start, end);
    body.remaining -= end - start;
    if (body.remaining === 0) this.#resolve(bytes && { type, bytes: bytes.subarray(0, -1) });
    return end;
  }

  #resolve(object: GitObject | undefined): void {
    this.#pending.get(this.#answered)!.resolve(object);
    this.#pending.delete(this.#answered++);
    this.#body = undefined;
  }
}

/** Room for an object and the line break after it. One past the limit fails its own request, and no other. */
function allocate(size: number, request: Request): Buffer | undefined {
  const { id, nameOf, maxBytes = Infinity } = request;
  if (size > maxBytes) return undefined;
  try {
    if (size > LIMITS.fileSize.most) enforceLimit("fileSize", size, nameOf?.(id) ?? `Object ${id}`);
    return Buffer.allocUnsafe(size + 1);
  } catch (error) {
    request.reject(error);
    return undefined;
  }
}
