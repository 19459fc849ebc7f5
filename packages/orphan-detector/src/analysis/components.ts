import { isComponentPath } from "#core";
import type { EntryPoint } from "#project";
import { Tier, type Module } from "../program/module.js";
import type { Program } from "../program/program.js";

/** The components that keep source files live only because a framework may register them out of sight. */
export function looseComponents({ modules }: Program, entries: readonly EntryPoint[]): string[] {
  const live = [...modules.values()].filter(({ tier }) => tier === Tier.live);
  const components = live.filter(({ path }) => isComponentPath(path));
  if (components.length === 0) return [];
  const importsOf = ({ links, matches }: Module): Module[] => [
    ...links.flatMap((it) => it.modules),
    ...[...matches.values()].flat(),
  ];
  const starts = new Set(entries.map(({ file }) => file));
  const loaded = new Set(live.filter(({ path }) => starts.has(path) || !isComponentPath(path)));
  for (const module of loaded) for (const next of importsOf(module)) loaded.add(next);
  return components
    .filter((it) => !loaded.has(it) && importsOf(it).some(({ path }) => !isComponentPath(path)))
    .map(({ path }) => path);
}
