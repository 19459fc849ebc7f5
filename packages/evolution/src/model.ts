import { z } from "zod";
import { askModelFunction, describeFailure, extractJsonObject } from "#core";
import { hasPlaceholder } from "./study/judge.js";
import { excerpt } from "./text.js";
import type { Workspace } from "./workspace.js";

const DEFAULT_TIMEOUT_SECONDS = 30;

/** Both fields are absent when no model is configured. */
export interface ModelReply<Answer> {
  answer?: Answer;
  failure?: string;
}

export function hasModel({ model, settings }: Workspace): boolean {
  return model !== undefined || settings.model !== undefined;
}

/** A model's text as one masked line. The prompt's own "..." or another placeholder is no answer. */
export function modelLine(maxLength: number): z.ZodType<string> {
  return z
    .string()
    .transform((text) => excerpt(text, maxLength))
    .refine((text) => /[\p{L}\p{N}\p{Sc}]/u.test(text) && !hasPlaceholder(text));
}

/** A `deadline` for several questions that share one time limit. */
export function deadlineIn(seconds: number): number {
  return performance.now() + seconds * 1000;
}

/** Asks the harness's function, or else the policy's command, for one JSON object. Only an abort throws. */
export async function askForJson<Schema extends z.ZodType>(
  workspace: Workspace,
  prompt: string,
  schema: Schema,
  deadline = Infinity,
): Promise<ModelReply<z.output<Schema>>> {
  const { repository, settings, model } = workspace;
  const secondsLeft = Math.max(1, Math.round(deadline - performance.now())) / 1000;
  const seconds = Math.min(settings.model?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS, secondsLeft);
  const { signal, root: cwd } = repository;
  try {
    let text: string;
    if (model) text = await askModelFunction(model, prompt, seconds, signal);
    else if (!settings.model) return {};
    else {
      const { askModel } = await import("#patch-checks");
      text = await askModel({ ...settings.model, timeoutSeconds: seconds }, prompt, { cwd, signal });
    }
    const answer = schema.safeParse(extractJsonObject(text)).data;
    return answer === undefined
      ? { failure: "The model's answer was not in the form asked for." }
      : { answer };
  } catch (error) {
    signal?.throwIfAborted();
    const { message } = describeFailure(error);
    return {
      failure: excerpt(
        message.replace(/^The reviewer/, "The model").replace(/^Unexpected failure/, "The model failed"),
        200,
      ),
    };
  }
}
