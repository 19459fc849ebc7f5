import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { listSome, POLICY_PATH, readIfPresent, SCENARIOS_DIRECTORY, type Repository } from "#core";
import { parsePolicy, policySchema, type Policy } from "#fitness-gate";
import { scenarioPath } from "#reachability";
import { writeChange, type Change, type Plan } from "./plan.js";
import { localGate, readProject, type Project } from "./project.js";
import { proposeExecution } from "./propose-commands.js";
import { proposeKernel } from "./propose-kernel.js";
import { inferEntries, leaksOf } from "./survey.js";
import { tryOut, type TrialOptions } from "./trial.js";

/** A prompt built from this many other files cannot be protected by listing it. */
const MOST_LEAKS = 10;

/** The policy and a first scenario. What is there already is kept as it is. */
export async function planPolicy(repository: Repository, options: TrialOptions): Promise<Plan> {
  const project = await readProject(repository);
  const existing = await readIfPresent(join(repository.root, POLICY_PATH));
  const notices: string[] = [];
  const proposal = existing ? undefined : await propose(repository, project, notices);
  const policy = existing ? parsePolicy(existing) : policySchema.parse(proposal);
  const hasScenario = project.files.some((path) => path.startsWith(`${SCENARIOS_DIRECTORY}/`));
  // Only what is about to be written is tried.
  const untried = { ...policy, commands: hasScenario ? {} : policy.commands, test: proposal && policy.test };
  const trial = await tryOut(repository, untried, options);
  // With `commands` and no scenario, nothing could ever be judged.
  if (proposal && !hasScenario && !trial.scenario) delete proposal.commands;
  if (proposal && trial.testsFail) delete proposal.test;
  const changes = [
    ...(proposal ? [writeJson(repository, POLICY_PATH, "Write the policy", "policy", proposal)] : []),
    ...(trial.scenario
      ? [writeJson(repository, scenarioPath("start"), "Write a first scenario", "scenario", trial.scenario)]
      : []),
  ];
  return { changes, notices: [...notices, ...trial.notices, ...(await leakNotices(repository, policy))] };
}

async function propose(
  repository: Repository,
  project: Project,
  notices: string[],
): Promise<Record<string, unknown>> {
  const entries = await inferEntries(repository);
  const execution = proposeExecution(project);
  const { kernel, prompts, linked } = proposeKernel(project, execution, entries);
  const sprawling: string[] = [];
  for (const path of prompts)
    if ((await leaksOf(repository, [path])).length > MOST_LEAKS) sprawling.push(path);
  if (entries.length === 0)
    notices.push(
      `No entry point was found. List the files that start the program under "entries" in ${POLICY_PATH}.`,
    );
  if (!execution.commands)
    notices.push('No command was found, so reachability is off. Add one under "commands" to turn it on.');
  if (linked.length > 0)
    notices.push(`The kernel may hold no symbolic link, so it does not list ${listSome(linked)}.`);
  if (sprawling.length > 0)
    notices.push(
      `${listSome(sprawling)} looks like a prompt, but imports too much to be protected. Move its text to a file of its own, and list that under "kernel".`,
    );
  const gate = (execution.install && localGate(project)) ?? "";
  if (gate && !isAbsolute(gate) && !project.files.some((path) => `${path}/`.startsWith(`${gate}/`)))
    notices.push(
      `A fresh checkout cannot install the gate from ${gate}, so a patch that changes dependencies would fail. Install it from a git URL, or from a tarball that is committed here.`,
    );
  return {
    version: 1,
    branch: project.branch,
    kernel: kernel.filter((pattern) => !sprawling.includes(pattern)),
    ...(entries.length > 0 && { entries }),
    ...execution,
    // A confined install could not read it otherwise.
    ...(isAbsolute(gate) && { runner: { mounts: [gate] } }),
  };
}

async function leakNotices(repository: Repository, { kernel }: Policy): Promise<string[]> {
  const leaks = await leaksOf(repository, kernel);
  if (leaks.length === 0) return [];
  return [
    `Kernel code imports files outside the kernel, so a patch that edits one needs a person: ${listSome(leaks, MOST_LEAKS)}.`,
  ];
}

function writeJson(
  { root }: Repository,
  path: string,
  summary: string,
  schema: string,
  value: object,
): Change {
  const schemaPath = `node_modules/fitness-gate/schemas/${schema}.json`;
  const $schema = existsSync(join(root, schemaPath))
    ? "../".repeat(path.split("/").length - 1) + schemaPath
    : undefined;
  const text = `${JSON.stringify({ $schema, ...value }, null, 2)}\n`;
  return writeChange(join(root, path), summary, text, { preview: text });
}
