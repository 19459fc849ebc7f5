import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  commitWorktree,
  describeFailure,
  findCommit,
  GateError,
  openRepository,
  POLICY_PATH,
  readTreeFile,
  SIGNERS_PATH,
  type Repository,
} from "#core";
import { findKernelLeaks, noPolicy, readPolicy, type Policy } from "#fitness-gate";
import { selectTrees } from "#project";
import { kernelMatcher, parseSigners } from "#signed-kernel-guard";
import { readInstalledHooks, type InstalledHooks } from "../hooks/installed.js";
import type { SetupOptions } from "../options.js";
import { diagnoseDemand } from "./demand.js";
import type { Diagnosis } from "./diagnosis.js";
import { diagnoseHooks, diagnoseWorktrees, readDisabledManagers } from "./hooks.js";
import { diagnoseKernel, diagnoseLeaks } from "./kernel.js";
import { diagnoseKeys, findUsableKeys } from "./keys.js";
import { diagnoseServer, findServerChecks } from "./server.js";
import { diagnoseSigners } from "./signers.js";
import { diagnoseTools, readTools } from "./tools.js";

export interface DoctorCheck extends Diagnosis {
  name:
    | "policy"
    | "tools"
    | "hooks"
    | "worktrees"
    | "server"
    | "signers"
    | "keys"
    | "kernel"
    | "leaks"
    | "demand";
}

export interface DoctorReport {
  version: 1;
  /** No check found a problem. There may be warnings. */
  healthy: boolean;
  checks: DoctorCheck[];
}

const UNCOMMITTED: DoctorCheck = {
  name: "policy",
  status: "warning",
  message: `${POLICY_PATH} is not committed yet, so the answers below describe the working tree.`,
  fix: "Commit it, signed by one of its own signers.",
};

const NOTHING_TO_PUSH: Diagnosis = { status: "ok", message: "A bare repository pushes nothing." };

/** Examines the set-up as this process sees it. A check that fails to run is a problem, and the others go on. */
export async function doctor({ cwd, signal }: SetupOptions): Promise<DoctorReport> {
  const repository = await openRepository(cwd, { signal });
  const { commit, policy, committed } = await findPolicy(repository);
  const { tree } = await selectTrees({ cwd: repository.root, head: commit, signal });
  const signers = (await readTreeFile(repository, commit, SIGNERS_PATH)) ?? "";
  const checks = committed ? await diagnoseEdits(repository) : [UNCOMMITTED];

  async function check(
    name: DoctorCheck["name"],
    run: () => Diagnosis | Diagnosis[] | Promise<Diagnosis | Diagnosis[]>,
  ): Promise<void> {
    try {
      for (const diagnosis of [await run()].flat()) checks.push({ name, ...diagnosis });
    } catch (error) {
      signal?.throwIfAborted();
      const { message, remedy } = describeFailure(error);
      checks.push({ name, status: "problem", message, fix: remedy });
    }
  }

  await check("tools", async () => diagnoseTools(await readTools(repository)));
  let hooks: InstalledHooks | undefined;
  await check("hooks", async () => {
    if (repository.bare) return NOTHING_TO_PUSH;
    hooks = await readInstalledHooks(repository);
    return diagnoseHooks(hooks, await readDisabledManagers());
  });
  await check("worktrees", () => (hooks ? diagnoseWorktrees(hooks) : []));
  await check("server", async () =>
    diagnoseServer(await findServerChecks(repository, tree.snapshot), kernelMatcher(policy.kernel)),
  );
  await check("signers", () => diagnoseSigners(parseSigners(signers), new Date(), policy.signing));
  await check("keys", async () => diagnoseKeys(await findUsableKeys(repository), parseSigners(signers)));
  await check("kernel", () => diagnoseKernel(tree.snapshot.files, policy.kernel));
  await check("leaks", async () => diagnoseLeaks(await findKernelLeaks(tree, policy.kernel)));
  await check("demand", () => diagnoseDemand(policy));
  return { version: 1, healthy: !checks.some(({ status }) => status === "problem"), checks };
}

async function diagnoseEdits(repository: Repository): Promise<DoctorCheck[]> {
  if (repository.bare || !(await repository.text(["status", "--porcelain", "--", POLICY_PATH]))) return [];
  const message = `${POLICY_PATH} has uncommitted changes. The answers below describe the committed one.`;
  return [{ name: "policy", status: "warning", message, fix: "Commit them, and run this again." }];
}

/** HEAD's policy. Right after `init` there is none, and the working tree's stands in. */
async function findPolicy(
  repository: Repository,
): Promise<{ commit: string; policy: Policy; committed: boolean }> {
  const head = await findCommit(repository, "HEAD");
  const committed = head === undefined ? undefined : await readPolicy(repository, head);
  if (head !== undefined && committed) return { commit: head, policy: committed, committed: true };
  if (repository.bare || !existsSync(join(repository.root, POLICY_PATH))) throw noPolicy(repository);
  const commit = await commitWorktree(repository);
  const policy = await readPolicy(repository, commit);
  if (policy) return { commit, policy, committed: false };
  throw new GateError(`git ignores ${POLICY_PATH}.`, "Take it out of .gitignore, and commit it.");
}
