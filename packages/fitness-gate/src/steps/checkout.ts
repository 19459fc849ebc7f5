import { commandLines } from "#reachability";
import { openCheckout, type Checkout } from "#runner";
import { runnerSettingsOf } from "../policy/execution.js";
import type { StepContext } from "../step.js";

/** The built checkout of the judged tree. Given to `context.once`, so that scenarios and tests share it. */
export async function judgedCheckout(context: StepContext): Promise<Checkout> {
  const { patch, policy } = context;
  const checkout = await openCheckout(patch.repository, patch.after, {
    ...runnerSettingsOf(policy),
    commands: [...commandLines(policy.commands), policy.test ?? ""],
    // The first policy comes with the lockfile of a person who has just installed the gate.
    before: context.basePolicy && patch.before,
    progress: (message) => context.progress(message),
  });
  context.defer(() => checkout.close());
  return checkout;
}

/** Also for `context.once`: whether a step has already reported that the checkout did not build. */
export function buildReport(): { isMade: boolean } {
  return { isMade: false };
}

export const NOT_EXECUTED = "none of the patch's code may run";
