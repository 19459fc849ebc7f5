import type { Repository } from "./repository.js";

/** Any other filter could be a script of the patch. */
const TRUSTED_FILTER = /^(git-lfs|"?(\/usr(\/local)?\/bin\/)?git-crypt"?) [\w %-]+$/;

/** Arguments for git that turn off every filter but Git LFS and git-crypt. */
export async function withoutFilters(repository: Repository): Promise<string[]> {
  const args = ["config", "-z", "--get-regexp", String.raw`^filter\..*\.(clean|smudge|process)$`];
  const settings = (await repository.text(args, { allow: [1] })).split("\0").filter(Boolean);
  return settings.flatMap((setting) => {
    const [key = "", ...command] = setting.split("\n");
    if (TRUSTED_FILTER.test(command.join("\n"))) return [];
    return ["-c", `${key}=`, "-c", `${key.replace(/\w+$/, "required")}=false`];
  });
}
