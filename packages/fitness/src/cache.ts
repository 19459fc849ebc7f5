// Keeps the scores that have been shown to be deterministic.
import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { errorCode, installedVersion, keepNewestFiles, parseShell, pathsNamedBy } from "#core";
import { readIfPresent, realPath, resolveUserPath, writeAtomically, type Repository } from "#core";
import type { RunnerSettings } from "#runner";
import type { Access } from "./access.js";
import type { FitnessSettings } from "./policy.js";
import { areIdentical, type Score } from "./score.js";

/** A score counts as deterministic once this many runs have given it, and no run has given another. */
const IDENTICAL_RUNS = 3;
const SCORES_KEPT = 50;
/** Raised whenever a stored score gains a field. */
const FORMAT = 2;

interface Stored {
  score: Score;
  /** 0 once the score has varied, so that later luck does not make it deterministic. */
  runs: number;
}

export interface ScoreCache {
  read(): Promise<Score | undefined>;
  /** Adds runs that were really made. */
  add(scores: readonly Score[]): Promise<void>;
}

/** A digest of all that a score depends on besides the tree and how that is built. */
export function digestSurroundings(
  { root }: Repository,
  fitness: FitnessSettings,
  { cases, variables }: Access,
  { mounts = [] }: RunnerSettings,
): string {
  const named = parseShell(fitness.command).flatMap(pathsNamedBy).filter(isAbsolute);
  const data = [...cases.slice(-1), ...mounts.map((it) => resolveUserPath(root, it))];
  // A folder's time changes when a program or a package is put into it.
  const installed = [...(process.env.PATH ?? "").split(delimiter), join(root, "node_modules")];
  const records = [".package-lock.json", ".modules.yaml", ".yarn-state.yml", ".yarn-integrity"];
  return digest([
    [FORMAT, installedVersion(), process.version, process.platform, process.arch],
    Object.entries(process.env).filter(([name]) => /^(LANG|LC_|TZ$)/.test(name)),
    [fitness.command, fitness.timeoutSeconds, Object.keys(fitness.metrics), fitness.cases, variables],
    [...data, ...named.filter((it) => !/^\/(dev|proc|tmp)?$|^\/(dev|proc)\//.test(it))].map((it) =>
      stampTree(it),
    ),
    [...installed, ...records.map((it) => join(root, "node_modules", it))].map(stamp),
  ]);
}

/** @param hidesCases The agent can read the cache, so it gets no results of outside cases. */
export function openScoreCache({ stateDir }: Repository, key: unknown, hidesCases: boolean): ScoreCache {
  const folder = join(stateDir, "fitness");
  const path = join(folder, digest(key));
  const load = async (): Promise<Stored | undefined> => {
    const [checksum, json = ""] = String(await readIfPresent(path).catch(() => "")).split("\n");
    return checksum === digest(json) ? (JSON.parse(json) as Stored) : undefined;
  };
  return {
    async read() {
      const stored = await load();
      return stored && stored.runs >= IDENTICAL_RUNS ? stored.score : undefined;
    },
    async add(scores) {
      if (scores.length === 0) return;
      const score = hidesCases ? { ...scores[0]!, cases: {} } : scores[0]!;
      const old = await load();
      const holds = areIdentical(scores) && (!old || (old.runs > 0 && areIdentical([old.score, score])));
      const json = JSON.stringify({ score, runs: holds ? (old?.runs ?? 0) + scores.length : 0 });
      try {
        await writeAtomically(path, `${digest(json)}\n${json}`);
        await keepNewestFiles(
          (await readdir(folder)).map((name) => join(folder, name)),
          SCORES_KEPT,
        );
      } catch (error) {
        // A cache that cannot be written only costs time, as long as it keeps nothing that was disproved.
        if (errorCode(error) === undefined) throw error;
        await rm(path, { force: true }).catch(() => {});
      }
    },
  };
}

const digest = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");

/** No program can set a file's ctime back, so every edit changes this. */
function stamp(path: string): string {
  try {
    const { ino, size, ctimeNs } = statSync(path, { bigint: true });
    return `${path} ${ino} ${size} ${ctimeNs}`;
  } catch (error) {
    return `${path} ${errorCode(error)}`;
  }
}

function stampTree(path: string, seen = new Set<string>()): unknown {
  const real = realPath(path);
  // Links may form a loop.
  if (seen.has(real)) return real;
  seen.add(real);
  try {
    return readdirSync(real).map((name) => stampTree(join(real, name), seen));
  } catch {
    return stamp(real);
  }
}
