import { z } from "zod";
import { enforceLimit, parseJsonFile, POLICY_PATH, readTreeFile, type Repository } from "#core";
import { policySchema, type Policy } from "./schema.js";

type SectionName = "selfRepair" | "evolution";

/** The schemas of the sections that packages above the gate own, loaded only where a policy has one. */
export type PolicySections = Partial<Record<SectionName, () => Promise<z.ZodType>>>;

export function parsePolicy(bytes: Uint8Array): Policy {
  return parsePolicyFile(bytes, policySchema);
}

/** The policy of a tree or commit, if it has one. */
export async function readPolicy(repository: Repository, tree: string): Promise<Policy | undefined> {
  const bytes = await readTreeFile(repository, tree, POLICY_PATH);
  return bytes && parsePolicy(bytes);
}

/** One section of a commit's policy. Without the section, or without a policy, it has its defaults. */
export async function readPolicySection<Schema extends z.ZodType>(
  repository: Repository,
  tree: string,
  name: SectionName,
  schema: Schema,
): Promise<z.output<Schema>> {
  const bytes = await readTreeFile(repository, tree, POLICY_PATH);
  return (bytes && parseSection(bytes, name, schema)) ?? schema.parse({});
}

export async function checkSections(
  bytes: Uint8Array,
  policy: Policy,
  sections: PolicySections,
): Promise<void> {
  for (const name of Object.keys(sections) as SectionName[]) {
    if (policy[name]) parseSection(bytes, name, await sections[name]!());
  }
}

function parseSection<Schema extends z.ZodType>(
  bytes: Uint8Array,
  name: SectionName,
  schema: Schema,
): z.output<Schema> | undefined {
  const whole: Record<string, unknown> = parsePolicyFile(bytes, z.object({ [name]: schema.optional() }));
  return whole[name] as z.output<Schema> | undefined;
}

/** The branch that a commit's policy protects, whatever else is wrong with its keys. */
export async function readProtectedName(repository: Repository, commit: string): Promise<string | undefined> {
  const bytes = await readTreeFile(repository, commit, POLICY_PATH);
  return bytes && protectedNameIn(bytes);
}

export function protectedNameIn(bytes: Uint8Array): string {
  return parsePolicyFile(bytes, z.object({ branch: policySchema.shape.branch })).branch;
}

function parsePolicyFile<Schema extends z.ZodType>(bytes: Uint8Array, schema: Schema): z.output<Schema> {
  enforceLimit("policySize", bytes.length, POLICY_PATH);
  return parseJsonFile(POLICY_PATH, bytes, schema);
}
