import { z } from "zod";

const DEFAULT_TIMEOUT = 300;
const command = z.string().min(1, "it is empty");

/** The keys of the patch checks. */
export const patchKeys = {
  skills: z
    .strictObject({
      tools: z
        .array(z.string().min(1, "it is empty"))
        .optional()
        .describe(
          "The tools that a SKILL.md may name; `name*` covers a family. By default, the common harnesses' own.",
        ),
    })
    .default({}),
  reviewer: z
    .strictObject({
      command: command.describe(
        "A shell command that reads a prompt with the diff, and prints findings as JSON.",
      ),
      timeoutSeconds: z.number().positive().max(86_400).default(DEFAULT_TIMEOUT),
    })
    .optional()
    .describe("A model that reads each patch. It can ask for review, and never approves."),
};
