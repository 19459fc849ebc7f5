import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  commitWorktree,
  describeFailure,
  findCommit,
  GateError,
  openRepository,
  plural,
  POLICY_PATH,
  printable,
  readSnapshot,
  readTreeFile,
  SIGNERS_PATH,
  type Repository,
} from "#core";
import { findKernelLeaks, noPolicy, readPolicy, type Policy } from "#fitness-gate";
import { findSshKeygen, kernelMatcher, parseSigners } from "#signed-kernel-guard";
import type { Call, Outcome } from "../../command.js";
import { paint } from "../../style.js";
import type { Diagnosis } from "./diagnosis.js";
import { diagnoseHooks, diagnoseServer } from "./hooks.js";
import { diagnoseKernel, diagnoseLeaks, diagnoseSigners } from "./kernel.js";
import { diagnoseKeys } from "./keys.js";

const COLOURS = { ok: "green", warning: "yellow", problem: "red" } as const;

const UNCOMMITTED: Diagnosis = {
  name: "policy",
  status: "warning",
  message: `${POLICY_PATH} is not committed yet, so the answers below describe the working tree.`,
  fix: "Commit it, signed by one of its own signers.",
};

export async function doctor({ cwd, signal }: Call<unknown>): Promise<Outcome> {
  const repository = await openRepository(cwd, { signal });
  const { commit, policy, committed } = await findPolicy(repository);
  const snapshot = await readSnapshot(repository, commit);
  const signersFile = (await readTreeFile(repository, commit, SIGNERS_PATH)) ?? "";
  const questions: [Diagnosis["name"], () => Diagnosis | Promise<Diagnosis | Diagnosis[]>][] = [
    ["tools", () => diagnoseTools(repository)],
    ["hooks", () => diagnoseHooks(repository)],
    ["server", () => diagnoseServer(repository, snapshot, kernelMatcher(policy.kernel))],
    ["signers", () => diagnoseSigners(parseSigners(signersFile))],
    ["keys", () => diagnoseKeys(repository, parseSigners(signersFile))],
    ["kernel", () => diagnoseKernel(snapshot, policy.kernel)],
    ["leaks", async () => diagnoseLeaks(await findKernelLeaks(repository, policy.kernel, commit))],
  ];
  const checks: Diagnosis[] = committed ? [] : [UNCOMMITTED];
  for (const [name, ask] of questions) {
    try {
      checks.push(...[await ask()].flat());
    } catch (error) {
      signal.throwIfAborted();
      const { message, remedy } = describeFailure(error);
      checks.push({ name, status: "problem", message, fix: remedy });
    }
  }
  const healthy = !checks.some(({ status }) => status === "problem");
  return { status: healthy ? 0 : 1, json: { version: 1, healthy, checks }, text: () => render(checks) };
}

/** HEAD's policy; right after `init`, the working tree's. */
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

async function diagnoseTools(repository: Repository): Promise<Diagnosis> {
  const version = await repository.text(["--version"]);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major === 2 && minor < 38) {
    throw new GateError(`${version} cannot merge trees.`, "Install git 2.38 or later.");
  }
  return { name: "tools", status: "ok", message: `${version}; ${findSshKeygen(repository.root)}` };
}

function render(checks: readonly Diagnosis[]): string {
  const lines = checks.flatMap(({ name, status, message, fix }, at) => [
    `${paint(COLOURS[status], status.padEnd(7))}  ${name.padEnd(7)}  ${printable(message)}`,
    ...(fix && fix !== checks[at + 1]?.fix ? [`${" ".repeat(18)}Fix: ${printable(fix)}`] : []),
  ]);
  const count = (status: string): string =>
    plural(checks.filter((it) => it.status === status).length, status);
  return [...lines, "", `${count("problem")}, ${count("warning")}.`].join("\n");
}
