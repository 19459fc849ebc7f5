import { listSome, printable } from "#core";
import type { Preference } from "#evolution";
import { defineCommand, type Call, type Outcome } from "../command.js";
import { USER } from "../options.js";
import { columns } from "../report/columns.js";

const list = defineCommand({ usage: "list", summary: "List them", options: { user: USER }, run: listAll });

const set = defineCommand({
  usage: "set <name> <value>",
  summary: "Record a preference",
  options: {
    user: USER,
    source: { type: "string", choices: ["stated", "observed", "inferred"], describe: "Default: stated" },
    confidence: { type: "number", describe: "Above 0, and at most 1 (default: by the source)" },
  },
  async run({ args: { name, value, source, confidence, user }, cwd, signal }) {
    const { setPreference } = await import("#evolution");
    const preference = await setPreference({ name, value, source, confidence, user, cwd, signal });
    const isOverruled = preference.overrules.includes(value.trim());
    const headline = isOverruled ? "Recorded, but an earlier value has the higher confidence." : "Recorded.";
    return { status: 0, json: { version: 1, preference }, text: () => `${headline}\n${table([preference])}` };
  },
});

const forget = defineCommand({
  usage: "forget <name>",
  summary: "Forget a preference",
  options: { user: USER },
  async run({ args: { name, user }, cwd, signal }) {
    const { forgetPreference, openWorkspace } = await import("#evolution");
    forgetPreference(await openWorkspace({ cwd, signal, user }), name);
    return { status: 0, json: { version: 1, forgotten: name }, text: () => `Forgot ${printable(name)}.` };
  },
});

export const preferences = defineCommand({
  usage: "preferences",
  summary: "List the preferences, with their current confidence",
  options: { user: USER },
  subcommands: [list, set, forget],
  run: listAll,
});

async function listAll({
  args: { user },
  cwd,
  signal,
}: Call<{ user: string | undefined }>): Promise<Outcome> {
  const { listPreferences, openWorkspace, usersWithPreferences } = await import("#evolution");
  const workspace = await openWorkspace({ cwd, signal, user });
  const all = listPreferences(workspace);
  const users = user === undefined ? usersWithPreferences(workspace) : [];
  const hint =
    users.length > 0 ? `\nAdd --user for the own preferences of ${printable(listSome(users, 10))}.` : "";
  const none = "No preference is recorded. Add one with `fitness-gate preferences set NAME VALUE`.";
  return {
    status: 0,
    json: { version: 1, preferences: all },
    text: () => (all.length > 0 ? table(all) : none) + hint,
  };
}

function table(shown: readonly Preference[]): string {
  const rows = shown.map(({ name, value, source, confidence, since, overrules, user = "all" }) => {
    return [name, value, source, confidence.toFixed(2), since.slice(0, 10), user, overrules.join(", ")];
  });
  return columns([["Name", "Value", "Source", "Confidence", "Since", "User", "Overrules"], ...rows]).join(
    "\n",
  );
}
