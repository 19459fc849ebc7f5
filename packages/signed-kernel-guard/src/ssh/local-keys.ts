import { createPrivateKey } from "node:crypto";
import { findTool, runTool } from "#core";
import { findSshKeygen } from "./keygen.js";
import { parsePrivateKeyHeader, parsePublicKey, type PublicKey } from "./wire.js";

interface Options {
  cwd: string;
  signal?: AbortSignal;
}

/** The keys that this process's ssh-agent holds; none where there is no agent. */
export async function agentKeys({ cwd, signal }: Options): Promise<PublicKey[]> {
  const program = process.env.SSH_AUTH_SOCK ? findTool("ssh-add", cwd) : undefined;
  if (program === undefined) return [];
  const { stdout } = await runTool(program, ["-L"], { cwd, signal });
  return stdout
    .toString()
    .split("\n")
    .flatMap((line) => parsePublicKey(line) ?? []);
}

/** The public half of a private key file that opens without a passphrase. It signs nothing. */
export async function unlockedKey(
  path: string,
  text: string,
  options: Options,
): Promise<PublicKey | undefined> {
  const header = parsePrivateKeyHeader(text);
  if (header) return header.encrypted ? undefined : header.key;
  if (!opensAsPem(text)) return undefined;
  const { stdout } = await runTool(findSshKeygen(options.cwd), ["-y", "-P", "", "-f", path], options);
  return parsePublicKey(stdout.toString());
}

function opensAsPem(key: string): boolean {
  try {
    return Boolean(createPrivateKey({ key, passphrase: "" }));
  } catch {
    return false;
  }
}
