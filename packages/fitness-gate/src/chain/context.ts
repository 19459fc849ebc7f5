import type { StepContext } from "../step.js";

type Facts = Omit<StepContext, "progress" | "once" | "defer">;

/** Lends `use` a context for each check. They share what `once` made, which is cleaned up at the end. */
export async function withContexts<T>(
  facts: Facts,
  progress: (check: string, message: string) => void,
  use: (contextFor: (check: string) => StepContext) => Promise<T>,
): Promise<T> {
  const made = new Map<unknown, unknown>();
  const cleanUps: (() => Promise<void>)[] = [];
  const contextFor = (check: string): StepContext => {
    const context: StepContext = {
      ...facts,
      progress: (message) => progress(check, message),
      once<Made>(make: (context: StepContext) => Made): Made {
        if (!made.has(make)) made.set(make, make(context));
        return made.get(make) as Made;
      },
      defer: (cleanUp) => void cleanUps.push(cleanUp),
    };
    return context;
  };
  try {
    return await use(contextFor);
  } finally {
    await runInReverse(cleanUps);
  }
}

/** One that fails does not keep the others from running. */
async function runInReverse(cleanUps: (() => Promise<void>)[]): Promise<void> {
  const last = cleanUps.pop();
  if (last) await last().finally(() => runInReverse(cleanUps));
}
