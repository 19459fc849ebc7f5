import type { Command } from "../command.js";
import { abilities } from "./abilities.js";
import { approve } from "./approve.js";
import { check } from "./check.js";
import { doctor } from "./doctor.js";
import { explain } from "./explain.js";
import { health } from "./health.js";
import { hook } from "./hook.js";
import { init } from "./init.js";
import { land } from "./land.js";
import { lessons } from "./lessons.js";
import { log } from "./log.js";
import { mcp } from "./mcp.js";
import { orphans } from "./orphans.js";
import { patterns } from "./patterns.js";
import { preferences } from "./preferences.js";
import { reach } from "./reach.js";
import { reflect } from "./reflect.js";
import { requests } from "./requests.js";
import { revert } from "./revert.js";
import { scenario } from "./scenario.js";
import { signers } from "./signers.js";
import { skill } from "./skill.js";
import { study } from "./study.js";
import { supervise } from "./supervise.js";
import { verify } from "./verify.js";
import { why } from "./why.js";

/** By who uses them, in the order of `--help`. */
export const COMMAND_GROUPS: Readonly<Record<string, readonly Command[]>> = {
  "For whoever writes a patch, person or agent": [check, explain, orphans, why, reach, scenario],
  "For the person who signs": [init, doctor, approve, requests, signers, verify, log],
  "For hooks and harnesses": [hook, land, revert, mcp, supervise],
  "For whoever looks after a learning agent": [
    reflect,
    abilities,
    study,
    patterns,
    lessons,
    skill,
    preferences,
    health,
  ],
};

export const COMMANDS: readonly Command[] = Object.values(COMMAND_GROUPS).flat();
