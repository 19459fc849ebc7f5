import type { Patch } from "#core";
import type { Checkout } from "#runner";
import { runnerSettingsOf } from "#runner/policy";
import type { SharedInputs } from "../checks/definition.js";
import { rootsOf } from "../policy/roots.js";
import type { Policy } from "../policy/schema.js";

interface Settings {
  patch: Patch;
  policy: Policy;
  basePolicy: Policy | undefined;
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

export function lazyProject(patch: Patch, cache: boolean): SharedInputs["project"] {
  return once(async () => (await import("#project")).openPatchTrees(patch, cache));
}

export function lazyCallGraph(
  project: SharedInputs["project"],
  { policy, basePolicy }: Settings,
): SharedInputs["callGraph"] {
  return once(async () => {
    const { orphansCausedBy, readReferences } = await import("#orphan-detector");
    const [trees, roots] = [await project(), rootsOf(policy)];
    const result = await orphansCausedBy(trees, { ...roots, baseEntries: basePolicy?.entries });
    return { ...result, references: once(() => readReferences(trees.after, roots)) };
  });
}

export interface LazyCheckout {
  open(progress: (message: string) => void): Promise<Checkout>;
  /** Removes the checkout, if one was made. */
  close(): Promise<void>;
}

export function lazyCheckout({ patch, policy, basePolicy }: Settings): LazyCheckout {
  let opening: Promise<Checkout> | undefined;
  const open: LazyCheckout["open"] = async (progress) => {
    const [{ openCheckout }, { commandLines }] = await Promise.all([
      import("#runner"),
      import("#reachability"),
    ]);
    return openCheckout(patch.repository, patch.after, {
      ...runnerSettingsOf(policy),
      commands: [...commandLines(policy.commands), policy.test ?? ""],
      // The first policy comes with the lockfile of a person who has just installed the gate.
      before: basePolicy && patch.before,
      progress,
    });
  };
  return {
    open: (progress) => (opening ??= open(progress)),
    // A failure to open it was reported by the check that asked for it.
    close: async () => (await opening?.catch(() => undefined))?.close({ inBackground: true }),
  };
}
