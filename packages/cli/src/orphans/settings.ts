import { isRegularFile, POLICY_PATH, type Snapshot } from "#core";
import type { Policy } from "#fitness-gate";
import type { Subject } from "#orphan-detector";

/** The gate's own code is loaded only where there is a policy to read. */
export async function policyIn(snapshot: Snapshot): Promise<Policy | undefined> {
  if (!isRegularFile(snapshot.files.get(POLICY_PATH))) return undefined;
  const [{ parsePolicy }, contents] = await Promise.all([
    import("#fitness-gate"),
    snapshot.read([POLICY_PATH]),
  ]);
  return parsePolicy(contents.get(POLICY_PATH)!);
}

/** `--entry` is typed from where the user stands; the policy's entries are from the root. */
export function entriesOf(
  { folder }: Subject,
  typed: readonly string[] | undefined,
  policy: Policy | undefined,
): string[] | undefined {
  const fromRoot = (glob: string): string =>
    glob.replace(/^(!?)(\.\/)?/, (_, not: string) => `${not}${folder}/`);
  if (typed === undefined) return policy?.entries;
  return typed.map((glob) => (folder === "" || glob.startsWith(`${folder}/`) ? glob : fromRoot(glob)));
}
