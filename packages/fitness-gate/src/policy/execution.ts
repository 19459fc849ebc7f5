import { z } from "zod";

/** The keys that say how the judged tree is installed, built and run. */
export const executionKeys = {
  install: z.string().min(1).optional(),
  build: z.string().min(1).optional(),
  commands: z.record(z.string(), z.string().min(1)).optional(),
  test: z.string().min(1).optional(),
  mustRun: z.array(z.string()).default([]),
};
