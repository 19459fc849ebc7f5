import { isAbsolute } from "node:path";
import { listSome, POLICY_PATH } from "#core";
import { localGatePath } from "./gate-dependency.js";
import type { ProjectFacts, Proposal } from "./proposal.js";
import { proposeCommands } from "./propose-commands.js";
import { proposeKernel } from "./propose-kernel.js";

/** A first policy, and what the user should know about its gaps. */
export function proposePolicy(project: ProjectFacts): Proposal {
  const { branch, entries, files } = project;
  const commands = proposeCommands(project);
  const { patterns, withSymlinks, entangledPrompts } = proposeKernel(project, commands);
  const gatePath = commands.install && localGatePath(project);
  const isGateOutside = gatePath !== undefined && isAbsolute(gatePath);
  const isGateMissing =
    gatePath && !isGateOutside && !files.some((it) => `${it}/`.startsWith(`${gatePath}/`));
  const runner = {
    // The install runs in a sandbox, which sees only the checkout and these paths.
    ...(isGateOutside && { mounts: [gatePath] }),
    // Deno keeps packages outside node_modules, so reusing that folder would leave them out.
    ...(commands.install?.startsWith("deno ") && { reuseModules: false }),
  };
  const notices = [
    entries.length === 0 &&
      `No entry point was found. List the files that start the program under "entries" in ${POLICY_PATH}.`,
    !commands.commands &&
      'No command was found, so reachability is off. Add one under "commands" to turn it on.',
    withSymlinks.length > 0 &&
      `The kernel may hold no symbolic link, so it does not list ${listSome(withSymlinks)}.`,
    entangledPrompts.length > 0 &&
      `${listSome(entangledPrompts)} looks like a prompt, but imports too much to be protected. Move its text to a file of its own, and list that under "kernel".`,
    isGateMissing &&
      `A fresh checkout cannot install the gate from ${gatePath}, so a patch that changes dependencies would fail. Install it with scripts/install.mjs of its clone, which puts a tarball here to commit.`,
    isGateOutside &&
      `The gate is installed from ${gatePath}, which CI and other machines lack. Install it with scripts/install.mjs of its clone, which puts a tarball here to commit.`,
  ];
  return {
    policy: {
      version: 1,
      branch,
      kernel: patterns,
      ...(entries.length > 0 && { entries }),
      ...commands,
      scenarios: { demand: "measured" },
      ...(Object.keys(runner).length > 0 && { runner }),
    },
    notices: notices.filter((it) => typeof it === "string"),
  };
}
