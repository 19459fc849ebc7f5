import { join } from "node:path";
import { decodeText, readIfPresent, SIGNERS_PATH, type Repository } from "#core";
import { parseSigners } from "#signed-kernel-guard";
import type { Owner } from "./owner.js";
import { writeChange, type Plan } from "./plan.js";

const HEADER = "# The people who may change the kernel, one a line: NAME KEY-TYPE PUBLIC-KEY\n";

/** Lists the owner's key where none is listed yet. A further key is a kernel change, so not init's to make. */
export async function planSigners(
  { root }: Repository,
  owner: Owner | undefined,
  isGiven: boolean,
): Promise<Plan & { ownerIsListed: boolean }> {
  const path = join(root, SIGNERS_PATH);
  const bytes = await readIfPresent(path);
  const listed = bytes ? parseSigners(bytes) : [];
  if (listed.length > 0) {
    const ownerIsListed = listed.some(({ publicKey }) => publicKey === owner?.publicKey);
    const notice =
      "Other keys are listed already, so yours was not added. `fitness-gate signers add` does that.";
    return { changes: [], notices: isGiven && !ownerIsListed ? [notice] : [], ownerIsListed };
  }
  if (!owner) {
    const notice =
      "No SSH key was found, and the gate passes nothing until one is listed. A person runs `fitness-gate init --key FILE.pub` with their own key, which the agent must not be able to use.";
    const changes = bytes ? [] : [writeChange(path, "Write the list of signers, empty", HEADER)];
    return { changes, notices: [notice], ownerIsListed: false };
  }
  const line = `${owner.principal} ${owner.publicKey}\n`;
  const text = (bytes ? decodeText(bytes).replace(/(?<=[^\n])$/, "\n") : HEADER) + line;
  return {
    changes: [writeChange(path, "List your key", text, { preview: line })],
    notices: [],
    ownerIsListed: true,
  };
}
