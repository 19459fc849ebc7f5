import { printable } from "#core";
import { defineCommand, EXIT } from "../command.js";
import { confirmSigning } from "../confirm.js";
import { describeState, renderSkill, renderSkillList, renderSkillVerdict } from "../report/skills.js";

const list = defineCommand({
  usage: "list",
  summary: "List the skills, with their state and verdict",
  async run({ cwd, signal }) {
    const { listSkills, openWorkspace } = await import("#evolution");
    const workspace = await openWorkspace({ cwd, signal });
    const skills = await listSkills({ cwd, signal });
    return {
      status: 0,
      json: { version: 1, skills },
      text: () => renderSkillList(skills, workspace.settings.patternSize),
    };
  },
});

const show = defineCommand({
  usage: "show <name>",
  summary: "Show a skill's text",
  async run({ args, cwd, signal }) {
    const { showSkill } = await import("#evolution");
    const found = await showSkill({ name: args.name, cwd, signal });
    return { status: 0, json: { version: 1, ...found }, text: () => renderSkill(found) };
  },
});

const test = defineCommand({
  usage: "test <name>",
  summary: "Judge a skill with the gate's skill check and the policy's reviewer",
  async run({ args, cwd, signal }) {
    const { testSkill } = await import("#evolution");
    const judged = await testSkill({ name: args.name, cwd, signal });
    return {
      status: EXIT[judged.verdict],
      json: { version: 1, ...judged },
      text: () => renderSkillVerdict(judged),
    };
  },
});

const enable = defineCommand({
  usage: "enable <name>",
  summary: "Sign a skill, so that the agent is offered it",
  options: {
    key: { type: "string", required: true, describe: "A private key, or a .pub whose key is in ssh-agent" },
    yes: { type: "boolean", describe: "Sign what is shown without asking" },
  },
  async run({ args, cwd, format, signal }) {
    const { enableSkill } = await import("#evolution");
    const result = await enableSkill({
      name: args.name,
      key: args.key,
      cwd,
      signal,
      async confirm(shown) {
        (format === "json" ? process.stderr : process.stdout).write(`${renderSkill(shown)}\n\n`);
        return args.yes || confirmSigning(signal);
      },
    });
    const json = { version: 1, ...result };
    if (result.verdict !== "reject")
      return { status: 0, json, text: () => `${result.name} is ${describeState(result)}.` };
    const refusal = `A rejected skill cannot be enabled. Edit ${printable(result.path)}, or delete the skill.`;
    return { status: EXIT.reject, json, text: () => `${renderSkillVerdict(result)}\n\n${refusal}` };
  },
});

const disable = defineCommand({
  usage: "disable <name>",
  summary: "Stop offering a skill",
  async run({ args: { name }, cwd, signal }) {
    const { disableSkill, openWorkspace } = await import("#evolution");
    await disableSkill(await openWorkspace({ cwd, signal }), name);
    return { status: 0, json: { version: 1, name, state: "disabled" }, text: () => `${name} is disabled.` };
  },
});

const remove = defineCommand({
  usage: "delete <name>",
  summary: "Delete a skill; its pattern is not drafted again",
  async run({ args: { name }, cwd, signal }) {
    const { deleteSkill, openWorkspace } = await import("#evolution");
    await deleteSkill(await openWorkspace({ cwd, signal }), name);
    return { status: 0, json: { version: 1, name, state: "deleted" }, text: () => `${name} is deleted.` };
  },
});

export const skill = defineCommand({
  usage: "skill",
  summary: "Read, test and enable the skills drafted from repeated work",
  subcommands: [list, show, test, enable, disable, remove],
});
