// A method that nothing calls may still be required by an interface, so that it cannot be deleted alone.
import { membersOf, Modifier } from "#source";
import type { Analysis } from "../analysis/analyse.js";
import type { History } from "../analysis/history.js";
import { Status, statusOf } from "../analysis/orphans.js";
import type { Node } from "../program/module.js";
import { nodeBehind } from "../walk/values.js";

/** The file of the interface or abstract class that requires this member, if one does. */
export function requiringFileOf(analysis: Analysis, member: Node): string | undefined {
  return requiringTypesOf(analysis, member)[0]?.module.path;
}

/**
 * Whether a member is new only because its owner is, and fills a requirement that was unused before the
 * patch. While another implementation is live, the requirement is in use, and this owner is not wired to it.
 */
export function inheritsDebt(analysis: Analysis, member: Node, history: History): boolean {
  const types = requiringTypesOf(analysis, member);
  if (types.length === 0) return false;
  const implementations = analysis.judged
    .flatMap((module) =>
      module.facts.units.flatMap(({ key }, index) => (key === member.unit.key ? module.node(index) : [])),
    )
    .filter((other) => requiringTypesOf(analysis, other).some((type) => types.includes(type)));
  return (
    implementations.every(({ tier }) => statusOf(tier) === Status.dead) &&
    implementations.some((other) => history(other)?.status === Status.dead) &&
    implementations.every((other) => (history(other)?.status ?? Status.dead) === Status.dead)
  );
}

function requiringTypesOf({ evaluator }: Analysis, { parent, unit: { key } }: Node): Node[] {
  if (key === undefined || !parent) return [];
  const { hierarchy } = evaluator;
  const bases = [...hierarchy.shapeOf(parent).ancestors];
  const interfaces = bases
    .flatMap(({ module, unit }) => (unit.interfaces ?? []).flatMap((it) => evaluator.valuesOf(module, it)))
    .flatMap((value) => nodeBehind(value) ?? [])
    .flatMap((type) => [...hierarchy.shapeOf(type).ancestors]);
  return [...interfaces, ...bases].filter(({ module, unit }) =>
    membersOf(module.facts, unit).some(
      // A member that is only declared has no code of its own, and so no unit with its key.
      ({ name, term, modifiers }) =>
        name === key && !(modifiers & Modifier.optional) && module.nodeOf(term)?.unit.key === undefined,
    ),
  );
}
