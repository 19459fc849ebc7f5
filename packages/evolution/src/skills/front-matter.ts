import { z } from "zod";
import { decodeText } from "#core";

const fields = z.object({
  description: z.string().catch(""),
  // A malformed user matches nobody, rather than everybody.
  metadata: z
    .object({ triggers: z.string().catch(""), user: z.string().optional().catch("") })
    .catch({ triggers: "" }),
});

export interface SkillText {
  description: string;
  /** The comma-separated phrases of `metadata.triggers`. */
  triggers: string[];
  /** `metadata.user`: the only user to whom it is offered. Absent when it is shared. */
  user?: string;
  /** What follows the front matter. */
  instructions: string;
}

/** Malformed front matter gives empty fields. Reporting it is the job of the skill check. */
export async function parseSkill(content: Buffer): Promise<SkillText> {
  const text = decodeText(content);
  const [, head = "", body = text] = /^---[ \t]*\r?\n([^]*?\n)---[ \t]*(?:\r?\n|$)([^]*)/.exec(text) ?? [];
  const { parse } = await import("yaml");
  const instructions = body.trim();
  try {
    const { description, metadata } = fields.parse(parse(head, { schema: "failsafe", logLevel: "error" }));
    const triggers = metadata.triggers.split(/[,，、\n]/).flatMap((phrase) => phrase.trim() || []);
    return { description, triggers, user: metadata.user, instructions };
  } catch {
    return { description: "", triggers: [], instructions };
  }
}
