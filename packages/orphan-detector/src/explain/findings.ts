import { formatLocation, type Finding } from "#core";
import { addTo } from "#project";
import { usesOfKind, type Term } from "#source";
import type { Analysis } from "../analysis/analyse.js";
import type { History } from "../analysis/history.js";
import { declarationsIn, Status, statusOf } from "../analysis/orphans.js";
import { declarationsOf } from "../program/exports.js";
import { Tier, type Node } from "../program/module.js";
import { createFinding } from "../rules.js";
import { findExemptUsers } from "./exempt-users.js";
import { pathTo, locationOf } from "./location.js";
import { References, type Referrer } from "./referrers.js";
import { inheritsDebt, requiringFileOf } from "./required.js";
import { siblingFinder } from "./siblings.js";
import { describeReferrers, orphanFix, subjectOf } from "./wording.js";

const TEST_SEAM =
  /For(Unit)?Test(s|ing)?(Only)?$|_FOR_TEST(S|ING)?$|(^|\.)_*(TEST_ONLY|testOnly|test_only)|(^|\.)_+(test|reset|init\w*Test)/;
const MOST_REFERRERS = 20;

export function uniqueReferrers(referrers: readonly Referrer[]): Referrer[] {
  return [...new Map(referrers.map((it) => [`${it.kind} ${formatLocation(it)}`, it])).values()];
}

/** A finding for each unit. With a history, the wording and the severity say what a patch did. */
export async function explainOrphans(
  analysis: Analysis,
  nodes: readonly Node[],
  history?: History,
): Promise<Finding[]> {
  const dead = nodes.filter((node) => statusOf(node.tier) === Status.dead);
  const findings = new Map(dead.length > 0 ? await explainDead(analysis, dead, history) : []);
  return nodes.map((node) => findings.get(node) ?? explainApiOnly(analysis, node, history));
}

async function explainDead(
  analysis: Analysis,
  nodes: readonly Node[],
  history: History | undefined,
): Promise<[Node, Finding][]> {
  const references = new References(analysis);
  const exemptUsers = await findExemptUsers(analysis, nodes);
  const siblingsOf = siblingFinder(analysis, nodes);
  const isSeam = (node: Node): boolean => TEST_SEAM.test(node.unit.symbol) && exemptUsers.has(node);
  const excused = new Set(
    nodes.filter((it) => isSeam(it) || (history && inheritsDebt(analysis, it, history))),
  );
  // These come last, so that a helper which other dead code calls too is not lowered to a note with them.
  const roots = findDeadRoots([...nodes.filter((it) => !excused.has(it)), ...excused], references);
  return nodes.map((node) => {
    const referrers = uniqueReferrers([
      ...references.to(node).map((it) => it.referrer),
      ...(exemptUsers.get(node) ?? []),
    ]);
    const root = roots.get(node)!;
    const wasLive = (history?.(node)?.status ?? Status.dead) !== Status.dead;
    const siblings = wasLive ? undefined : siblingsOf(node);
    const waiver = analysis.waivers[node.tier - Tier.waived]?.name;
    const opening = `No entry point reaches ${subjectOf(node)}${wasLive ? " any more" : ""}.`;
    const requiringFile =
      requiringFileOf(analysis, node) ?? referrers.find(({ kind }) => kind === "type")?.file;
    const finding = createFinding("orphan", {
      ...locationOf(node),
      ...(excused.has(root) && { severity: "note" }),
      message: `${opening} ${describeReferrers(referrers)}`,
      fix: orphanFix(node, { siblings, wasLive, requiringFile }),
      evidence: {
        referrers: referrers.slice(0, MOST_REFERRERS),
        size: sizeOf(node),
        ...(node.index === 0 && { symbols: topSymbolsOf(node) }),
        ...(root !== node && { deadRoot: formatLocation(locationOf(root)) }),
        ...(siblings && { siblings }),
        ...(wasLive && { wasLive }),
        ...(waiver !== undefined && { waiver }),
      },
    });
    return [node, finding];
  });
}

function explainApiOnly({ entries }: Analysis, node: Node, history: History | undefined): Finding {
  const members =
    node.index === 0 ? declarationsIn(node.module).filter((it) => it.tier === Tier.api) : [node];
  const path = pathTo(members[0] ?? node, entries);
  const index = entries.find(({ file, kind }) => kind === "api" && file === path[0]!.file);
  const isAdded = history !== undefined && members.some((it) => isNewSurface(it, history));
  return createFinding("public-api-only", {
    ...locationOf(node),
    severity: isAdded ? "review" : "note",
    message: `Only ${index ? `the exports of ${index.file}` : "published exports"} reach ${subjectOf(node)}; the application never uses it.`,
    fix: "Use it from the application. If it is for the library's users alone, a person approves it.",
    evidence: {
      path: path.slice(0, MOST_REFERRERS),
      ...(node.index === 0 && { symbols: topSymbolsOf(node) }),
    },
  });
}

/** Whether a patch publishes a declaration, rather than using it from code that was public already. */
function isNewSurface(start: Node, history: History): boolean {
  const seen = new Set<Node>();
  for (let node = start; !seen.has(node); node = node.cause!) {
    seen.add(node);
    const isOld = node.unit.symbol !== "" && (history(node)?.status ?? Status.dead) !== Status.dead;
    if (isOld) return false;
    if (!node.cause || node.cause.index === 0 || !refersTo(node.cause, node)) break;
  }
  return true;
}

function refersTo({ module, unit }: Node, target: Node): boolean {
  const { key, kind } = target.unit;
  const namesTarget = (term: Term): boolean => {
    if (key === undefined) return declarationsOf(module, term).includes(target);
    const decoded = module.decode(term);
    return decoded.kind === "member" && decoded.name === key;
  };
  return kind === "branch" || usesOfKind(module.facts, [unit], "reference").some(namesTarget);
}

/** How much code it is: its characters, without white space and other formatting. */
function sizeOf({ module, index, unit }: Node): number {
  if (index !== 0) return unit.size;
  return module.facts.units.reduce((sum, { parent, size }) => sum + (parent === 0 ? size : 0), 0);
}

function topSymbolsOf({ module }: Node): string[] {
  return module.facts.units
    .filter(({ symbol, parent }) => symbol !== "" && parent === 0)
    .map(({ symbol }) => symbol)
    .slice(0, 100);
}

/** For each orphan, the one at the head of its dead chain. A cycle is headed by its first member. */
function findDeadRoots(nodes: readonly Node[], references: References): Map<Node, Node> {
  const reported = new Set(nodes);
  const findingAround = (start: Node | undefined): Node | undefined => {
    let at = start;
    while (at && !reported.has(at)) at = at.parent;
    return at;
  };
  const used = new Map<Node, Node[]>();
  const heads = new Set(nodes);
  for (const node of nodes) {
    for (const user of new Set(references.to(node).map(({ from }) => findingAround(from)))) {
      if (!user || user === node) continue;
      addTo(used, user, node);
      heads.delete(node);
    }
  }
  const roots = new Map<Node, Node>();
  for (const root of [...heads, ...nodes]) {
    const chain = [root];
    for (const node of chain) {
      if (roots.has(node)) continue;
      roots.set(node, root);
      for (const next of used.get(node) ?? []) chain.push(next);
    }
  }
  return roots;
}
