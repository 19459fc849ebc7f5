import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeRepo } from "../../../../tests/support/index.js";
import { LIMITS } from "../limits.js";
import { withObjectReader } from "./object-reader.js";
import { readObjects } from "./objects.js";
import { openRepository } from "./repository.js";

const ABSENT = "1".repeat(40);
// The large one spans several chunks of a pipe, and the last looks like an answer of git's.
const FILES = { empty: "", small: "a\n", large: "line\n".repeat(100_000), header: `${ABSENT} missing\n` };

async function open(options) {
  const repo = makeRepo(FILES);
  const ids = Object.keys(FILES).map((path) => repo.git("rev-parse", `HEAD:${path}`));
  return { repo, ids, repository: await openRepository(repo.dir, options) };
}

test("answers reads that are requested together, and reads that wait for each other", async () => {
  const { ids, repository } = await open();
  await withObjectReader(repository, async (read) => {
    const together = await Promise.all([ABSENT, ...ids].map((id) => read(id)));
    expect(together.map((it) => it?.bytes.toString())).toEqual([undefined, ...Object.values(FILES)]);
    for (const [index, id] of ids.entries())
      expect((await read(id)).bytes.equals(together[index + 1].bytes)).toBe(true);
  });
});

test("a missing object is an error, unless objects may be left out", async () => {
  const { ids, repository } = await open();
  await expect(readObjects(repository, [...ids, ABSENT])).rejects.toThrow(`${ABSENT} is missing`);
  const kept = await readObjects(repository, [ABSENT, ...ids], undefined, 100);
  expect([...kept.values()].map(String)).toEqual([FILES.empty, FILES.small, FILES.header]);
});

test("an abort fails the pending reads", async () => {
  const controller = new AbortController();
  const { ids, repository } = await open({ signal: controller.signal });
  const reading = readObjects(repository, ids);
  controller.abort(new Error("stopped"));
  await expect(reading).rejects.toThrow("stopped");
});

test("calls that overlap share one process, which finds objects that were written after it started", async () => {
  const { repo, ids, repository } = await open();
  const trace = join(repository.gitDir, "trace");
  const traced = { ...repository, env: { ...repository.env, GIT_TRACE: trace } };
  const started = () => readFileSync(trace, "utf8").match(/git cat-file/g).length;
  await withObjectReader(traced, async () => {
    await readObjects(traced, ids);
    repo.commit({ late: "packed\n" });
    repo.git("gc", "--quiet");
    const late = repo.git("rev-parse", "HEAD:late");
    expect(String((await readObjects(traced, [late])).get(late))).toBe("packed\n");
  });
  expect(started()).toBe(1);
  await readObjects(traced, ids);
  expect(started()).toBe(2);
});

test("an object past the size limit fails its own read, and no other", async () => {
  const { repo, ids, repository } = await open();
  writeFileSync(join(repo.dir, "huge"), Buffer.alloc(LIMITS.fileSize.most + 1));
  const huge = repo.git("hash-object", "-w", "huge");
  const [failed, read] = await Promise.allSettled([
    readObjects(repository, [huge], () => "huge"),
    readObjects(repository, ids),
  ]);
  expect(failed.reason.message).toMatch(/^huge has \d+ bytes/);
  expect([...read.value.values()].map(String)).toEqual(Object.values(FILES));
});
