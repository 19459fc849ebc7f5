import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isMap, parseDocument } from "yaml";
import { GateError, readIfPresent } from "#core";
import { writeChange, type Plan } from "./plan.js";

const CONFIGS = ["lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml"];
const SCRIPT = "fitness-gate.sh";

export function findLefthook(root: string): string | undefined {
  return CONFIGS.map((name) => join(root, name)).find((path) => existsSync(path));
}

/** A script, not a command: lefthook skips a pre-push command when it sees no pushed files. */
export async function planLefthook(config: string, activeHooks: string, template: string): Promise<Plan> {
  const document = parseDocument(await readFile(config, "utf8"));
  const [error] = document.errors;
  if (error)
    throw new GateError(
      `${basename(config)} is not valid YAML: ${error.message}`,
      "Correct it, then run init again.",
    );
  const sources = document.get("source_dir");
  const script = join(
    dirname(config),
    typeof sources === "string" ? sources : ".lefthook",
    "pre-push",
    SCRIPT,
  );
  const changes = existsSync(script)
    ? []
    : [writeChange(script, "Write the hook", template, { executable: true })];
  const place = ["pre-push", "scripts", SCRIPT];
  if (!document.hasIn(place)) {
    // A key with nothing under it is no map to add to.
    for (const path of [place.slice(0, 1), place.slice(0, 2)]) {
      if (document.hasIn(path) && !isMap(document.getIn(path))) document.deleteIn(path);
    }
    document.setIn(place, document.createNode({ runner: "sh", use_stdin: true }));
    changes.push(writeChange(config, "Add the gate to pre-push", document.toString({ lineWidth: 0 })));
  }
  const installed = (await readIfPresent(join(activeHooks, "pre-push")))?.includes("lefthook");
  return {
    changes,
    notices: installed ? [] : ["Run `lefthook install`, so that git calls its pre-push hook."],
  };
}
