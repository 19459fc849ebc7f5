import { z } from "zod";

const seconds = z.number().min(0, "it is negative").max(86_400, "it is more than a day");
const text = z.string().min(1, "it is empty");

/** The policy's `selfRepair` section. */
export const selfRepairSection = z
  .strictObject({
    logs: z
      .array(text)
      .default([])
      .describe(
        "Paths or globs of the logs that `log_viewer` may read. Rotated copies are found beside them.",
      ),
    confirm: z
      .strictObject({
        land: z.boolean().default(true).describe("Before `self_modify` lands a patch."),
        restart: z.boolean().default(true).describe("Before `self_control` restarts the agent."),
        exit: z.boolean().default(true).describe("Before `self_control` ends the agent."),
        expirySeconds: z
          .number()
          .positive("it must be more than 0")
          .max(30 * 86_400, "it is more than 30 days")
          .default(86_400)
          .describe("How long a request may be answered, and its answer used."),
      })
      .prefault({})
      .describe("What a person must confirm."),
    delaySeconds: seconds.default(10).describe("From a confirmed restart or exit until it takes effect."),
    maxRestartsPerHour: z
      .int()
      .min(0, "it is negative")
      .default(5)
      .describe(
        "At this many restarts, requests are refused. After this many crashes, a commit is given up.",
      ),
    backoffSeconds: seconds
      .default(1)
      .describe("The wait after a crash. It doubles with each recent restart."),
    stopSeconds: seconds.default(10).describe("From the signal to stop until SIGKILL."),
    probationSeconds: seconds
      .default(300)
      .describe("After the health check of a new commit, how long a crash or failed health rolls it back."),
    health: z
      .strictObject({
        seconds: seconds.default(5).describe("How long the agent must stay up."),
        command: text.optional().describe("A shell command, run in the checkout, that must come to succeed."),
        url: z
          .url({ protocol: /^https?$/, error: "write an http(s) URL" })
          .optional()
          .describe("A URL that must come to answer with 2xx."),
        timeoutSeconds: seconds.default(30).describe("How long `command` and `url` are tried."),
        intervalSeconds: seconds
          .positive("it must be more than 0")
          .default(10)
          .describe("How often `command` and `url` are tried again during probation."),
      })
      .prefault({})
      .describe("When a started agent counts as healthy."),
  })
  .prefault({})
  .describe("The bounds of the self-repair tools and of `supervise`.");

export type SelfRepairSettings = z.output<typeof selfRepairSection>;
