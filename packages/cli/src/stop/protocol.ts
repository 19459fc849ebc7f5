import { z } from "zod";
import { GateError } from "#core";

/** What Claude Code and Codex send on `Stop`, and Gemini CLI on `AfterAgent`. Other fields are ignored. */
const eventSchema = z.object({
  hook_event_name: z.enum(["Stop", "SubagentStop", "AfterAgent"]).default("Stop"),
  session_id: z.string().nullish(),
  agent_id: z.string().nullish(),
  cwd: z.string().nullish(),
  /** True while the agent goes on because a hook refused to let it stop. */
  stop_hook_active: z.boolean().nullish(),
});

export type StopEvent = z.output<typeof eventSchema>;

/** Codex refuses any other field, and any text around the JSON. */
export interface Reply {
  decision?: "block" | "deny";
  /** Becomes the agent's next prompt. */
  reason?: string;
  /** Shown to the person. */
  systemMessage?: string;
}

export const UNKNOWN_EVENT: StopEvent = eventSchema.parse({});

export function parseEvent(input: string): StopEvent {
  try {
    return eventSchema.parse(JSON.parse(input.trim()));
  } catch (cause) {
    throw new GateError(
      "Standard input is not the JSON of a Stop, SubagentStop or AfterAgent event.",
      "Register `fitness-gate hook stop` for one of those. To judge by hand, run `fitness-gate check --worktree`.",
      { cause },
    );
  }
}

export function refuse(event: StopEvent, reason: string): Reply {
  return { decision: event.hook_event_name === "AfterAgent" ? "deny" : "block", reason };
}
