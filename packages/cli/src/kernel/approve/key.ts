import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GateError, withTempDir } from "#core";
import {
  agentKeys,
  APPROVAL_NAMESPACE,
  restriction,
  signProposal,
  type Proposal,
} from "#signed-kernel-guard";
import type { Call } from "../../command.js";
import { userPath } from "../arguments.js";

type Sign = () => ReturnType<typeof signProposal>;

/** Settles on a key before the person reads anything, and gives the function that signs with it. */
export async function chooseKey(
  { args, cwd, signal }: Call<{ key?: string }>,
  proposal: Proposal,
): Promise<Sign> {
  if (args.key !== undefined) {
    const key = userPath(cwd, args.key);
    if (statSync(key, { throwIfNoEntry: false })?.isFile())
      return () => signProposal(proposal, { key, cwd, signal });
    throw new GateError(`There is no key file at ${key}.`, "Give --key the path of your SSH key.");
  }
  const loaded = new Set((await agentKeys({ cwd, signal })).map(({ publicKey }) => publicKey));
  const signer = proposal.signers.find(
    (it) => loaded.has(it.publicKey) && !restriction(it, APPROVAL_NAMESPACE, new Date()),
  );
  if (!signer) {
    throw new GateError(
      "No key was named, and the ssh-agent holds none that may approve.",
      "Pass --key FILE, or load a listed key with `ssh-add -c FILE`.",
    );
  }
  return () =>
    withTempDir("key", async (directory) => {
      const key = join(directory, "key.pub");
      await writeFile(key, `${signer.publicKey}\n`);
      return signProposal(proposal, { key, cwd, signal });
    });
}
