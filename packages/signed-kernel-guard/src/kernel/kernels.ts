import { z } from "zod";
import {
  enforceLimit,
  GateError,
  isRegularFile,
  parseJsonFile,
  POLICY_PATH,
  SIGNERS_PATH,
  type TreeEntry,
} from "#core";
import { declaredJudge, readJudge, type JudgeDeclaration } from "#project/policy";
import { digest, digestRows } from "../digest.js";
import type { Difference, Trees } from "../git/trees.js";
import { kernelKeys } from "../policy.js";
import { NO_KERNEL } from "../rule.js";
import { compileSigning, type SigningEntry } from "../signing.js";
import { parseSigners, type Signer } from "../ssh/signers.js";
import { valueAt } from "./json-values.js";
import { joinMatchers, kernelMatcher, type KernelMatcher } from "./paths.js";

/** Old policies may hold keys that today's gate does not know, so only these are read. */
const ownKeys = z.looseObject(kernelKeys);

export interface KernelPolicy {
  id: string;
  /** Tells apart the matchers that one policy has in trees with different package scripts. */
  variant?: string;
  matcher: KernelMatcher;
  signing: SigningEntry[];
  /** The evaluation of the fitness check, whose files are kernel too. */
  judge?: JudgeDeclaration | undefined;
  /** Why it could not be read. It then protects every file, so that no change passes while it is broken. */
  error?: GateError;
}

export interface KernelChange extends Difference {
  /** Set when only single values of the file are protected, to those that differ. */
  pointers?: string[];
  /** What the kernel holds at this path, before and afterwards. */
  content: ProtectedContent;
}

type ProtectedContent = { was: string | undefined; is: string | undefined };

/** A kernel, as the paths where it differs from a reference tree's. */
interface Description {
  tree: string;
  rows: ReadonlyMap<string, ProtectedContent>;
}

/** Answers questions about K(t), the kernel of a tree, by reading only where trees differ. */
export class Kernels {
  readonly trees: Trees;
  readonly #policies = new Map<string, Promise<KernelPolicy>>();
  readonly #withJudge = new Map<string, KernelPolicy>();
  readonly #lastDescribed = new Map<string, Description>();

  constructor(trees: Trees) {
    this.trees = trees;
  }

  async policy(tree: string): Promise<KernelPolicy | undefined> {
    const id = await this.trees.fileId(tree, POLICY_PATH);
    if (id === undefined) return undefined;
    const reading = this.#policies.get(id) ?? this.trees.read(id, "blob").then((it) => readPolicy(id, it));
    this.#policies.set(id, reading);
    const policy = await reading;
    return policy.judge ? this.#addJudge(policy, policy.judge, tree) : policy;
  }

  /** The judge may be reached through package scripts, so one policy can protect other files in another tree. */
  async #addJudge(policy: KernelPolicy, judge: JudgeDeclaration, tree: string): Promise<KernelPolicy> {
    const { trees } = this;
    const { patterns } = await readJudge(judge, {
      async read(path) {
        const blob = await trees.fileId(tree, path);
        return blob === undefined ? undefined : trees.read(blob, "blob");
      },
      list: async () => (await trees.compare(trees.empty, tree)).map(({ path }) => path),
    });
    const variant = digestRows([policy.id, ...patterns]);
    const joined = (): KernelPolicy => ({
      ...policy,
      variant,
      matcher: joinMatchers(policy.matcher, kernelMatcher(patterns)),
    });
    if (!this.#withJudge.has(variant)) this.#withJudge.set(variant, orBroken(policy.id, joined));
    return this.#withJudge.get(variant)!;
  }

  /** The keys that a tree lists, or why its list is refused. */
  async signers(tree: string): Promise<Signer[] | GateError> {
    const id = await this.trees.fileId(tree, SIGNERS_PATH);
    const bytes = id === undefined ? Buffer.alloc(0) : await this.trees.read(id, "blob");
    enforceLimit("policySize", bytes.length, SIGNERS_PATH);
    try {
      return parseSigners(bytes);
    } catch (error) {
      if (error instanceof GateError) return error;
      throw error;
    }
  }

  /** The same for two trees exactly when their policies and their lists of signers are. */
  async authority(tree: string): Promise<string> {
    return `${await this.trees.fileId(tree, POLICY_PATH)} ${await this.trees.fileId(tree, SIGNERS_PATH)}`;
  }

  /** What differs and is protected by either tree's policy. Empty exactly when the kernels are equal. */
  async changes(from: string, to: string): Promise<KernelChange[]> {
    const policies = new Set(await Promise.all([this.policy(to), this.policy(from)]));
    const found = new Map<string, KernelChange>();
    for (const policy of policies) {
      for (const change of policy ? await this.#protectedBy(policy, from, to) : []) {
        if (!found.has(change.rawPath)) found.set(change.rawPath, change);
      }
    }
    return [...found.values()];
  }

  /**
   * A name that two trees share exactly when their kernels are equal. It describes the kernel by how it
   * differs from `reference`: a near tree makes that cheap, and with the empty tree the name is valid outside this run.
   */
  async name(tree: string, reference: string): Promise<string> {
    const policy = await this.policy(tree);
    if (!policy) return NO_KERNEL;
    // Each description is made from the one before, so only the first compares with the reference.
    const key = `${policy.variant ?? policy.id} ${reference}`;
    const last = this.#lastDescribed.get(key);
    const rows = new Map(last?.rows);
    for (const { rawPath, content } of await this.#protectedBy(policy, last?.tree ?? reference, tree)) {
      const { was } = rows.get(rawPath) ?? content;
      if (was === content.is) rows.delete(rawPath);
      else rows.set(rawPath, { was, is: content.is });
    }
    this.#lastDescribed.set(key, { tree, rows });
    return digestRows([policy.id, ...[...rows].map(([rawPath, { is }]) => [rawPath, is])]);
  }

  /** The name in an approval of the first format, to which a committed `node_modules` makes no difference. */
  async firstFormatName(tree: string): Promise<string> {
    const policy = await this.policy(tree);
    if (!policy) return NO_KERNEL;
    const matcher = { ...policy.matcher, covers: policy.matcher.coversOwn };
    const files = await this.#protectedBy({ ...policy, matcher }, this.trees.empty, tree);
    return digestRows([policy.id, ...files.map(({ rawPath, content }) => [rawPath, content.is])]);
  }

  async #protectedBy({ matcher }: KernelPolicy, from: string, to: string): Promise<KernelChange[]> {
    const changes: KernelChange[] = [];
    for (const difference of await this.trees.compare(from, to)) {
      const { path, before, after } = difference;
      const pointers = matcher.pointers(path);
      const covered = matcher.covers(path);
      const areFiles = [before, after].every((entry) => !entry || isRegularFile(entry));
      if (areFiles && !covered && pointers.length === 0) continue;
      const whole = (entry: TreeEntry): boolean =>
        covered || (!isRegularFile(entry) && (pointers.length > 0 || matcher.leadsIn(path) !== undefined));
      const contentOf = async (entry: TreeEntry | undefined): Promise<string[]> => {
        if (entry && whole(entry)) return [`${entry.mode} ${entry.id}`];
        return entry && pointers.length > 0 ? this.#values(path, entry, pointers) : [];
      };
      const [was, is] = [await contentOf(before), await contentOf(after)];
      if (was.join() === is.join()) continue;
      const byValue = before && after && !whole(before) && !whole(after);
      const differing = byValue ? { pointers: pointers.filter((_, at) => was[at] !== is[at]) } : {};
      const content = { was: was.join() || undefined, is: is.join() || undefined };
      changes.push({ ...difference, ...differing, content });
    }
    return changes;
  }

  async #values(path: string, { mode, id }: TreeEntry, pointers: string[]): Promise<string[]> {
    const bytes = await this.trees.read(id, "blob");
    const values = await Promise.all(pointers.map((pointer) => valueAt(bytes, path, pointer)));
    return values.map((value) => `${mode} ${value === undefined ? id : `value ${digest(value)}`}`);
  }
}

function readPolicy(id: string, bytes: Buffer): KernelPolicy {
  return orBroken(id, () => {
    enforceLimit("policySize", bytes.length, POLICY_PATH);
    const { kernel, signing } = parseJsonFile(POLICY_PATH, bytes, ownKeys);
    return {
      id,
      matcher: kernelMatcher(kernel),
      signing: compileSigning(signing),
      judge: declaredJudge(bytes),
    };
  });
}

function orBroken(id: string, read: () => KernelPolicy): KernelPolicy {
  try {
    return read();
  } catch (error) {
    if (error instanceof GateError) return { id, matcher: kernelMatcher(["**"]), signing: [], error };
    throw error;
  }
}
