import { EnvironmentError } from "./environment-error.js";
import { findsDependencies, isBundled, LEAVE_EXTERNAL } from "./installation.js";

/** For work that needs the package's own files. Without them it would fail, and the patch would get the blame. */
export function assertNotBundled(work: string): void {
  if (!isBundled()) return;
  const cause = `fitness-gate was bundled into another program, so it lacks the files that it needs to ${work}.`;
  throw new EnvironmentError(cause, LEAVE_EXTERNAL);
}

/** A bundle can do the rest of the work, as long as it finds the package's dependencies. */
export function assertLoadable(): void {
  if (isBundled() && !findsDependencies()) assertNotBundled("load its dependencies");
}
