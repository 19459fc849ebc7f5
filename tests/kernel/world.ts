// A real repository whose objects are written from a plain model, which the oracle reads instead of git.
import { createHash, randomUUID } from "node:crypto";
import { deflateSync } from "node:zlib";
import { makeRepo, writeFiles } from "../support/index.js";
import { APPROVALS, POLICY, rewrap, SIGNERS, softwareKey, withSignature } from "./support.js";

export const KEYS = ["a", "b", "c"].map((name) => softwareKey(name));
export const signersFile = (indexes) => indexes.map((index) => KEYS[index].line).join("");
export const policyFile = (kernel) => JSON.stringify({ version: 1, kernel });

export function kernelOf(files) {
  const named = JSON.parse(files[POLICY]).kernel;
  const inside = ([path]) => path === POLICY || path === SIGNERS || named.includes(path);
  return Object.entries(files)
    .filter(inside)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

export function makeWorld() {
  const { dir } = makeRepo(undefined, ["--bare", "--template="]);
  const stored = new Set();
  const store = (type, content) => {
    const raw = Buffer.concat([Buffer.from(`${type} ${Buffer.byteLength(content)}\0`), Buffer.from(content)]);
    const id = createHash("sha1").update(raw).digest("hex");
    if (!stored.has(id)) writeFiles(dir, { [`objects/${id.slice(0, 2)}/${id.slice(2)}`]: deflateSync(raw) });
    stored.add(id);
    return id;
  };
  const storeTree = (files, prefix = "") => {
    const below = Object.keys(files).filter((path) => path.startsWith(prefix));
    const names = new Set(below.map((path) => /^[^/]+\/?/.exec(path.slice(prefix.length))[0]));
    const entries = [...names].sort().flatMap((name) => {
      const [head, id] = name.endsWith("/")
        ? [`40000 ${name.slice(0, -1)}`, storeTree(files, prefix + name)]
        : [`100644 ${name}`, store("blob", files[prefix + name])];
      return [Buffer.from(`${head}\0`), Buffer.from(id, "hex")];
    });
    return store("tree", Buffer.concat(entries));
  };
  /** A kernel's name, as docs/kernel.md defines it. */
  const nameOf = (files) => {
    const rows = kernelOf(files).map(([path, text]) => [path, `100644 ${store("blob", text)}`]);
    const lines = [store("blob", files[POLICY]), ...rows].map((row) => JSON.stringify(row));
    return createHash("sha256").update(lines.sort().join("\n")).digest("hex");
  };
  /** Each act of signing, by the commit id or approval path that carries it. Copies share the act. */
  const acts = new Map();
  let count = 0;
  return {
    dir,
    acts,
    commit(files, parents, key) {
      const person = `T <t@example.com> ${1_700_000_000 + count++} +0000`;
      const header = [`tree ${storeTree(files)}`, ...parents.map(({ id }) => `parent ${id}`)].join("\n");
      const payload = `${header}\nauthor ${person}\ncommitter ${person}\n\nChange\n`;
      const raw = key === undefined ? payload : withSignature(payload, KEYS[key].sign(payload, "git"));
      const id = store("commit", raw);
      if (key !== undefined && parents.length === 1) acts.set(id, { key, from: parents[0].files, to: files });
      return { id, raw, files, parents };
    },
    rewrapped(commit) {
      const id = store("commit", rewrap(commit.raw, " "));
      if (acts.has(commit.id)) acts.set(id, acts.get(commit.id));
      return { ...commit, id };
    },
    approval(from, to, key, expired) {
      const expires = new Date(Date.now() + (expired ? -1 : 1) * 86_400_000).toISOString();
      const terms = {
        version: 1,
        nonce: randomUUID(),
        expires,
        from: nameOf(from),
        to: nameOf(to),
        findings: [],
      };
      const payload = `${JSON.stringify(terms)}\n`;
      const path = `${APPROVALS}/${count++}.approval`;
      acts.set(path, { key, from, to, expired });
      return { [path]: payload + KEYS[key].sign(payload, "fitness-gate-approval") };
    },
    copiedApproval([path, text]) {
      const copy = `${APPROVALS}/${count++}.approval`;
      acts.set(copy, acts.get(path));
      return { [copy]: rewrap(text) };
    },
  };
}
