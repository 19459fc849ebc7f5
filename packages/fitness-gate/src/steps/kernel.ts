import { GateError } from "#core";
import type { KernelContext, KernelResult } from "../step.js";

export function kernelStep(_context: KernelContext): Promise<KernelResult> {
  return Promise.reject(new GateError("The kernel check is not built yet.", "Build it."));
}
