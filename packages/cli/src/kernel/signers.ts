import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  decodeText,
  GateError,
  openRepository,
  printable,
  readIfPresent,
  readTreeFile,
  SIGNERS_PATH,
  writeAtomically,
} from "#core";
import {
  parsePrivateKeyHeader,
  parsePublicKey,
  parseSigners,
  restriction,
  type PublicKey,
  type Signer,
} from "#signed-kernel-guard";
import type { Call, Outcome } from "../command.js";
import { parseExpiry, userPath } from "./arguments.js";

const NEXT_STEP =
  "This takes effect once it lands. Commit it, signed by a key that is listed now, or run `fitness-gate approve`.";

export async function list({ cwd, signal }: Call<unknown>): Promise<Outcome> {
  const repository = await openRepository(cwd, { signal });
  const bytes = repository.bare
    ? await readTreeFile(repository, "HEAD", SIGNERS_PATH)
    : await readIfPresent(join(repository.root, SIGNERS_PATH));
  if (!bytes) throw new GateError(`${SIGNERS_PATH} is missing.`, "Run `fitness-gate init`.");
  const signers = parseSigners(bytes);
  return outcome(signers, signers.map(describe).join("\n") || "No key is listed.");
}

export async function add(call: Call<{ name?: string; key?: string; expires?: string }>): Promise<Outcome> {
  const { args, cwd } = call;
  const source = args.key ?? args.name;
  const key = source === undefined ? undefined : await readKey(cwd, source);
  if (!key) {
    throw new GateError(
      source === undefined ? "No key was given." : "That is neither a key file nor an SSH public key.",
      "Run `fitness-gate signers add NAME ~/.ssh/id_ed25519.pub`.",
    );
  }
  const name = (args.key === undefined ? undefined : args.name) ?? key.comment;
  if (!/^[^\s"#,][^\s",]*$/.test(name)) {
    throw new GateError(
      name === "" ? "The key has no comment to take a name from." : `"${name}" cannot be a signer's name.`,
      "Put one word, such as an email address, before the key: `fitness-gate signers add NAME KEY`.",
    );
  }
  const until = args.expires && parseExpiry(args.expires).toISOString().slice(0, 19).replace(/\D/g, "");
  const line = [name, until && `valid-before="${until}Z"`, key.publicKey].filter(Boolean).join(" ");
  const signers = await edit(call, (lines, listed) => {
    const twin = listed.find(({ publicKey }) => publicKey === key.publicKey);
    if (!twin) return [...lines, line];
    throw new GateError(`That key is already listed, as ${twin.principal}.`, "Edit its line to change it.");
  });
  return outcome(signers, `Added ${describe(signers.at(-1)!)}\n${NEXT_STEP}`);
}

export async function remove(call: Call<{ signer: string }>): Promise<Outcome> {
  const { signer } = call.args;
  const key = await readKey(call.cwd, signer);
  let removed: Signer[] = [];
  const signers = await edit(call, (lines, listed) => {
    removed = listed.filter(
      (it) =>
        [it.fingerprint, it.principal, ...it.principal.split(",")].includes(signer) ||
        it.publicKey === key?.publicKey,
    );
    if (removed.length === 0) {
      throw new GateError(`No listed key matches ${signer}.`, "`fitness-gate signers list` shows them.");
    }
    const staying = listed.filter((it) => !removed.includes(it) && !restriction(it, "git", new Date()));
    if (staying.length === 0) {
      throw new GateError("That would leave no key that can sign.", "Add the new key first.");
    }
    return lines.filter((_, index) => !removed.some(({ line }) => line === index + 1));
  });
  return outcome(signers, [...removed.map((it) => `Removed ${describe(it)}`), NEXT_STEP].join("\n"));
}

/** Rewrites the working tree's file, keeping its comments and line endings. */
async function edit(
  { cwd, signal }: Call<unknown>,
  change: (lines: string[], listed: Signer[]) => string[],
): Promise<Signer[]> {
  const repository = await openRepository(cwd, { signal });
  if (repository.bare) throw new GateError("This repository has no working tree.", "Run this in a clone.");
  const path = join(repository.root, SIGNERS_PATH);
  const old = decodeText((await readIfPresent(path)) ?? new Uint8Array());
  const lines = old === "" ? [] : old.replace(/\r?\n$/, "").split(/\r?\n/);
  const ending = old.includes("\r\n") ? "\r\n" : "\n";
  const text = change(lines, parseSigners(old)).join(ending) + ending;
  const signers = parseSigners(text);
  await writeAtomically(path, text);
  return signers;
}

/** Of a private key's file, only the public half is taken. */
async function readKey(cwd: string, source: string): Promise<(PublicKey & { comment: string }) | undefined> {
  const fromText = (text: string): (PublicKey & { comment: string }) | undefined => {
    const key = parsePublicKey(text) ?? parsePrivateKeyHeader(text)?.key;
    return key && { ...key, comment: /^\s*\S+ +AAAA\S+ +(.*\S)/.exec(text)?.[1] ?? "" };
  };
  if (/\sAAAA|\n/.test(source)) return fromText(source);
  const path = userPath(cwd, source);
  const file = [`${path}.pub`, path].find((it) => statSync(it, { throwIfNoEntry: false })?.isFile());
  const text = file === undefined ? "" : decodeText(await readFile(file));
  if ((text.match(/^\S+ +AAAA/gm)?.length ?? 0) > 1) {
    throw new GateError(`${file} holds several keys.`, "Give one key at a time.");
  }
  return fromText(text);
}

function describe(signer: Signer): string {
  const { principal, type, fingerprint, validBefore, namespaces } = signer;
  const limits = [
    restriction(signer, "git", new Date())?.detail ??
      (validBefore && `until ${validBefore.toISOString().slice(0, 10)}`),
    namespaces && `only for ${namespaces}`,
  ];
  return printable([principal, type, fingerprint, ...limits].filter(Boolean).join("  "));
}

function outcome(signers: readonly Signer[], text: string): Outcome {
  return { status: 0, json: { version: 1, signers }, text: () => text };
}
