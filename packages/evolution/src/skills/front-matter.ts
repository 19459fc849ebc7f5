import { z } from "zod";

const fields = z.object({
  description: z.string().catch(""),
  metadata: z.object({ triggers: z.string() }).catch({ triggers: "" }),
});

export interface SkillText {
  description: string;
  /** The phrases of `metadata.triggers`, which commas part. */
  triggers: string[];
  /** What follows the front matter. */
  instructions: string;
}

/** What cannot be read is empty. The skill check says what is wrong with it. */
export async function parseSkill(content: Buffer): Promise<SkillText> {
  const text = new TextDecoder().decode(content);
  const [, head = "", body = text] = /^---[ \t]*\r?\n([^]*?\n)---[ \t]*(?:\r?\n|$)([^]*)/.exec(text) ?? [];
  const { parse } = await import("yaml");
  const instructions = body.trim();
  try {
    const { description, metadata } = fields.parse(parse(head, { schema: "failsafe", logLevel: "error" }));
    const triggers = metadata.triggers.split(/[,，、\n]/).flatMap((phrase) => phrase.trim() || []);
    return { description, triggers, instructions };
  } catch {
    return { description: "", triggers: [], instructions };
  }
}
