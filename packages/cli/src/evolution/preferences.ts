import { printable } from "#core";
import {
  forgetPreference,
  listPreferences,
  openWorkspace,
  setPreference,
  type NewPreference,
  type Preference,
} from "#evolution";
import type { Call, Outcome } from "../command.js";
import { columns } from "./columns.js";

export async function list({ cwd, signal }: Call<unknown>): Promise<Outcome> {
  const preferences = listPreferences(await openWorkspace({ cwd, signal }));
  const none = "No preference is recorded. Add one with `fitness-gate preferences set NAME VALUE`.";
  return {
    status: 0,
    json: { version: 1, preferences },
    text: () => (preferences.length > 0 ? table(preferences) : none),
  };
}

export async function set({ args, cwd, signal }: Call<NewPreference>): Promise<Outcome> {
  const { name, value, source, confidence } = args;
  const preference = await setPreference({ name, value, source, confidence, cwd, signal });
  const isOverruled = preference.overrules.includes(value.trim());
  const headline = isOverruled ? "Recorded, but an earlier value has the higher confidence." : "Recorded.";
  return { status: 0, json: { version: 1, preference }, text: () => `${headline}\n${table([preference])}` };
}

export async function forget({ args: { name }, cwd, signal }: Call<{ name: string }>): Promise<Outcome> {
  forgetPreference(await openWorkspace({ cwd, signal }), name);
  return { status: 0, json: { version: 1, forgotten: name }, text: () => `Forgot ${printable(name)}.` };
}

function table(preferences: readonly Preference[]): string {
  const rows = preferences.map(({ name, value, source, confidence, since, overrules }) => {
    return [name, value, source, confidence.toFixed(2), since.slice(0, 10), overrules.join(", ")];
  });
  return columns([["Name", "Value", "Source", "Confidence", "Since", "Overrules"], ...rows]).join("\n");
}
