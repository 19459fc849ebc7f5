import { homedir } from "node:os";
import { resolve } from "node:path";
import { GateError } from "#core";

const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Reads `--expires`: a span from now, or a last day in UTC. */
export function parseExpiry(text: string, now = new Date()): Date {
  const [, amount, unit = ""] = /^(\d{1,5})([smhdw])$/.exec(text) ?? [];
  const endOfDay = new Date(`${text}T23:59:59Z`);
  const isDay = endOfDay.toJSON()?.slice(0, 10) === text;
  const time = isDay ? endOfDay : new Date(now.getTime() + Number(amount) * (UNITS[unit] ?? Number.NaN));
  if (time > now) return time;
  throw new GateError(
    `--expires ${text} is not a time in the future.`,
    "Give a span such as 12h or 7d, or a last day as YYYY-MM-DD.",
  );
}

/** A shell leaves the tilde in `--key=~/.ssh/id`, and so do git's and SSH's settings. */
export function userPath(cwd: string, path: string): string {
  return /^~[/\\]/.test(path) ? resolve(homedir(), path.slice(2)) : resolve(cwd, path);
}
