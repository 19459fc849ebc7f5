import { isUtf8 } from "node:buffer";
import { z } from "zod";
import {
  buildTree,
  GateError,
  isRegularFile,
  MASK,
  mask,
  maskFileText,
  readSnapshot,
  resolveCommit,
  type IndexGit,
  type Repository,
} from "#core";
import { createCommit } from "#fitness-gate";
import { insidePath } from "./tracked.js";

const edit = z.strictObject({
  path: z.string().min(1),
  old: z
    .string()
    .optional()
    .describe('Text that occurs once in the file. Leave it out to write the whole file; "" creates one.'),
  new: z.string().optional().describe("What replaces it. Leave both out to delete the file."),
});

export const proposalParameters = {
  edits: z.array(edit).min(1).optional().describe("The change, as edits of the protected branch's files."),
  patch: z.string().optional().describe("Or the change as a unified diff, with a/ and b/ before its paths."),
  branch: z.string().optional().describe("Or a branch or commit that holds the change."),
};

const AVOID_MASK_REMEDY = `Give "edits" whose "old" and "new" leave out every ${MASK} part.`;

type Edit = z.output<typeof edit>;

/** The commit that holds a change. It is made from objects alone: no file, index or ref is touched. */
export async function commitProposal(
  repository: Repository,
  base: string,
  { edits, patch, branch }: { edits?: Edit[]; patch?: string; branch?: string },
  reason: string,
): Promise<string> {
  if ([edits, patch, branch].filter((form) => form !== undefined).length !== 1) {
    throw new GateError("The change must come in exactly one form.", 'Give "edits", "patch" or "branch".');
  }
  if (branch !== undefined) return resolveCommit(repository, branch);
  const tree = await buildTree(repository, async (git) => {
    await git(["read-tree", base]);
    await (edits ? applyEdits(repository, base, edits, git) : applyPatch(patch!, git));
  });
  if (tree === (await repository.text(["rev-parse", `${base}^{tree}`]))) {
    throw new GateError("The change leaves every file as it is.", "Read the files again, and correct it.");
  }
  await refuseWrittenMask(repository, base, tree);
  const [subject = "", ...body] = mask(reason).trim().split("\n");
  return createCommit(repository, { tree, parents: [base], subject, body: body.join("\n") });
}

/** A model that rewrites a file as it was shown would replace each secret in it with the mask. */
async function refuseWrittenMask(repository: Repository, base: string, tree: string): Promise<void> {
  const changed = ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=M", `-S${MASK}`, base, tree];
  const masks = (text: string): number => text.split(MASK).length;
  for (const path of (await repository.text(changed)).split("\0").filter(Boolean)) {
    const read = (root: string): Promise<string> => repository.text(["cat-file", "blob", `${root}:${path}`]);
    const [before, after] = await Promise.all([read(base), read(tree)]);
    const [shown, kept] = [new Set(maskFileText(before).split("\n")), new Set(after.split("\n"))];
    const losesHidden = before.split("\n").some((line) => !shown.has(line) && !kept.has(line));
    if (losesHidden && masks(after) > masks(before)) {
      throw new GateError(
        `The change writes ${MASK} into ${path}, where it only stands for hidden text.`,
        AVOID_MASK_REMEDY,
      );
    }
  }
}

async function applyPatch(patch: string, git: IndexGit): Promise<void> {
  const apply = (...flags: string[]): Promise<string> =>
    git(["apply", "--cached", "--whitespace=nowarn", ...flags], patch.endsWith("\n") ? patch : `${patch}\n`);
  try {
    // Models miscount the lines of a hunk.
    await apply().catch(() => apply("--recount"));
  } catch (cause) {
    if (!(cause instanceof GateError)) throw cause;
    throw new GateError(cause.message, 'Read the files again and correct the diff, or give "edits".', {
      cause,
    });
  }
}

async function applyEdits(
  repository: Repository,
  base: string,
  edits: readonly Edit[],
  git: IndexGit,
): Promise<void> {
  const snapshot = await readSnapshot(repository, base);
  const stored = await snapshot.read(edits.map(({ path }) => insidePath(path)));
  const texts = new Map<string, string | undefined>();
  for (const edit of edits) {
    const path = insidePath(edit.path);
    const entry = snapshot.files.get(path);
    if (entry && !isRegularFile(entry))
      throw new GateError(`${path} is a link or a submodule.`, "Edit a regular file.");
    const bytes = stored.get(path);
    if (edit.old !== undefined && bytes && !isUtf8(bytes))
      throw new GateError(`${path} is not UTF-8 text.`, 'Give "branch".');
    texts.set(path, edited(edit, texts.has(path) ? texts.get(path) : bytes?.toString()));
  }
  for (const [path, text] of texts) {
    if (text === undefined) await git(["update-index", "--force-remove", "--", path]);
    else {
      const id = await git(["hash-object", "-w", "--stdin"], text);
      const mode = snapshot.files.get(path)?.mode ?? "100644";
      await git(["update-index", "--add", "--cacheinfo", `${mode},${id},${path}`]).catch((cause: unknown) => {
        const remedy = "Name a file that is no directory, and lies under no other file.";
        throw cause instanceof GateError
          ? new GateError(`${path} cannot be written.`, remedy, { cause })
          : cause;
      });
    }
  }
}

function edited({ path, old, new: replacement }: Edit, text: string | undefined): string | undefined {
  if (old === undefined && replacement !== undefined) return replacement;
  if (old === "") {
    if (!text) return replacement ?? "";
    throw new GateError(
      `${path} exists, and an empty "old" only creates a file.`,
      'Quote the text to replace, or leave out "old" to write the whole file.',
    );
  }
  if (text === undefined)
    throw new GateError(`${path} is not on the protected branch.`, 'To create it, give "new" alone.');
  if (old === undefined) return undefined;
  // Files are shown without their carriage returns.
  const asStored = (part: string): string => (text.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part);
  const parts = text.split(asStored(old));
  if (parts.length === 2) return parts.join(asStored(replacement ?? ""));
  throw new GateError(
    `"old" occurs ${parts.length - 1} times in ${path}.`,
    old.includes(MASK) ? AVOID_MASK_REMEDY : "Quote text that occurs exactly once.",
  );
}
