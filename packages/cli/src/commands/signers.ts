import { printable } from "#core";
import type { ListedSigner } from "#setup";
import { defineCommand, type Outcome } from "../command.js";

const NEXT_STEP =
  "This takes effect once it lands. Commit it, signed by a key that is listed now, or run `fitness-gate approve`.";

const list = defineCommand({
  usage: "list",
  summary: "Show the listed keys",
  async run({ cwd, signal }) {
    const signers = await (await import("#setup")).listSigners({ cwd, signal });
    return outcome(signers, signers.length === 0 ? ["No key is listed."] : signers.map(renderSigner));
  },
});

const add = defineCommand({
  usage: "add [name] [key]",
  summary: "Add a public key, given as a file or as text; the name defaults to its comment",
  options: { expires: { type: "string", describe: "When it stops counting: 90d or YYYY-MM-DD" } },
  async run({ args, cwd, signal }) {
    const { addSigner } = await import("#setup");
    // A lone argument is the key.
    const [name, key] = args.key === undefined ? [undefined, args.name] : [args.name, args.key];
    const { signers, added } = await addSigner({ cwd, signal, name, key, expires: args.expires });
    return outcome(signers, [`Added ${renderSigner(added)}`, NEXT_STEP]);
  },
});

const remove = defineCommand({
  usage: "remove <signer>",
  summary: "Remove the keys with this name, fingerprint or public key file",
  async run({ args, cwd, signal }) {
    const { removeSigner } = await import("#setup");
    const { signers, removed } = await removeSigner({ cwd, signal, signer: args.signer });
    return outcome(signers, [...removed.map((it) => `Removed ${renderSigner(it)}`), NEXT_STEP]);
  },
});

export const signers = defineCommand({
  usage: "signers",
  summary: "Show or edit the keys that may change the kernel",
  subcommands: [list, add, remove],
});

function outcome(signers: readonly ListedSigner[], lines: readonly string[]): Outcome {
  return { status: 0, json: { version: 1, signers }, text: () => lines.join("\n") };
}

function renderSigner({
  principal,
  type,
  fingerprint,
  unusable,
  validBefore,
  namespaces,
}: ListedSigner): string {
  const validity = unusable ?? (validBefore && `until ${validBefore.toISOString().slice(0, 10)}`);
  const parts = [principal, type, fingerprint, validity, namespaces && `only for ${namespaces}`];
  return printable(parts.filter(Boolean).join("  "));
}
