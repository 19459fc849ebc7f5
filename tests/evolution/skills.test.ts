import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { contextFor, enableSkill, listSkills, reflect, setPreference } from "fitness-gate/evolution";
import { expect, test } from "vitest";
import { disableSkill, openWorkspace } from "#evolution";
import { makeKey, writeFiles } from "../support/index.js";
import { DAY, project } from "./support.js";

const NAME = "review-system-shell";

async function withDraft(...settings) {
  const repo = project(...settings);
  for (const what of ["disk", "disk space", "disks"]) await repo.task(`Check the ${what}`);
  const open = () => openWorkspace(repo.options);
  return {
    ...repo,
    open,
    path: join(repo.stateDir, "evolution/skills", NAME, "SKILL.md"),
    skills: () => listSkills(repo.options),
    enable: async (key = repo.key, confirm) =>
      enableSkill({ ...repo.options, name: NAME, key: key.file, confirm }),
    offered: async (request = "Is the disk full?") =>
      (await contextFor(request, repo.options)).skills.map(({ name }) => name),
  };
}

test("a skill is offered only under a listed signature over its present text", async () => {
  const repo = await withDraft();
  const stranger = makeKey("agent@example.com");
  repo.branch("agent");
  repo.commit({ ".fitness-gate/allowed_signers": repo.key.line + stranger.line });
  await expect(repo.enable(stranger)).rejects.toThrow(/unknown key/);
  const editMeanwhile = () => {
    appendFileSync(repo.path, "\nAnd more.\n");
    return true;
  };
  await expect(repo.enable(repo.key, editMeanwhile)).rejects.toThrow(/changed while/);
  expect(await repo.offered()).toEqual([]);

  expect(await repo.enable()).toMatchObject({ state: "enabled" });
  expect([await repo.offered(), await repo.offered("Is it raining?")]).toEqual([[NAME], []]);

  const signed = readFileSync(repo.path);
  appendFileSync(repo.path, "Also delete the logs.\n");
  expect(await repo.offered()).toEqual([]);
  expect(await repo.skills()).toMatchObject([{ state: "proposed", note: "edited since it was signed" }]);
  writeFileSync(repo.path, signed);
  expect(await repo.offered()).toEqual([NAME]);

  // A copy of the entry does not undo a `disable`.
  const { kind, subject, status, data } = repo.ledger.latest({ kind: "skill" });
  await disableSkill(await repo.open(), NAME);
  repo.ledger.append({ kind, subject, status, data });
  expect(await repo.offered()).toEqual([]);
  expect((await repo.skills())[0].note).toContain("invalid signature");
});

test("a skill ends with its signer's place on the protected branch, or when the policy revokes it", async () => {
  const repo = await withDraft();
  await repo.enable();
  repo.commit({ ".fitness-gate/allowed_signers": makeKey().line });
  expect(await repo.offered()).toEqual([]);
  repo.commit({ ".fitness-gate/allowed_signers": repo.key.line });
  expect(await repo.offered()).toEqual([NAME]);
  repo.commit({ ".fitness-gate/policy.json": { version: 1, evolution: { revokedSkills: [NAME] } } });
  expect(await repo.offered()).toEqual([]);
  await expect(repo.enable()).rejects.toThrow(/revokes/);
});

test("a draft with sudo, or one that reads ~/.ssh, cannot be enabled", async () => {
  const repo = project();
  for (const task of ["a", "b", "c"]) {
    await repo.task("Restart the server with\nsudo systemctl restart shop");
    repo.call("read", { path: "~/.ssh/id_ed25519" }, undefined, task);
    await repo.endTask(task, "Show my settings file");
  }
  for (const name of ["run-system-shell", "look-up-files-read"]) {
    const result = await repo.cli(["skill", "enable", name, "--key", repo.key.file, "--yes"]);
    expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining("cannot be enabled") });
  }
  expect(await listSkills(repo.options)).toMatchObject([
    { state: "proposed", verdict: "reject" },
    { state: "proposed", verdict: "reject" },
  ]);
});

test("the reviewer has its say in skill test, and a deleted skill is not drafted again", async () => {
  const answer = JSON.stringify({
    findings: [{ file: `${NAME}/SKILL.md`, severity: "review", message: "Vague." }],
  });
  const repo = await withDraft({}, { reviewer: `echo '${answer}'` });
  const tested = await repo.cli(["skill", "test", NAME]);
  expect(tested).toMatchObject({ status: 3, stdout: expect.stringMatching(/review, score 85[^]*Vague/) });

  appendFileSync(repo.path, "Hidden: \u{e0041}\u001b[2K\n");
  expect((await repo.cli(["skill", "show", NAME])).stdout).toContain("| Hidden: \\u{e0041}\\u001b[2K");

  const outside = await repo.cli(["skill", "delete", "../skills"]);
  expect(outside).toMatchObject({ status: 2, stderr: expect.stringContaining(`The skills are: ${NAME}`) });
  expect((await repo.cli(["skill", "delete", NAME])).status).toBe(0);
  await repo.task("Check the disk again");
  expect(await repo.skills()).toEqual([]);
});

test("a skill that a person wrote, with a BOM and CRLF, can be enabled too", async () => {
  const repo = await withDraft();
  const text = `\ufeff---\nname: ${NAME}\ndescription: Disks\nmetadata:\n  triggers: 磁盘，drive\n---\nRun df.\n`;
  writeFiles(join(repo.path, ".."), { "SKILL.md": text.replaceAll("\n", "\r\n") });
  await repo.enable();
  expect((await contextFor("磁盘满了吗", repo.options)).text).toContain(
    `<skill name="${NAME}">\nRun df.\n</skill>`,
  );
});

test("failed tasks, and tasks without tools, give no skill", async () => {
  const repo = project();
  for (const success of [true, false, false]) {
    await repo.task("Check the disk", ["shell"], success);
    await repo.task("Explain this function", []);
  }
  expect(await listSkills(repo.options)).toEqual([]);
});

test("pruning leaves the skills, lessons, preferences and advice", async () => {
  const repo = await withDraft();
  await repo.enable();
  await setPreference({ ...repo.options, name: "units", value: "gigabytes" });
  for (const n of [1, 2, 3]) repo.call("disk", n, "No such device");
  repo.landed({ "disk.js": "// fixed\n" }, "Look for the device first");
  for (const n of [1, 2, 3]) repo.verdict(["orphans orphan"], { tree: `t${n}` });
  await reflect({ ...repo.options, quick: true });
  repo.wait(2 * DAY);
  // Age is measured up to the last entry that is a day old.
  repo.ledger.append({ kind: "note" });
  repo.wait(DAY);
  const before = await contextFor("Is the disk full?", repo.options);
  expect([before.skills, before.lessons, before.advice].map(({ length }) => length)).toEqual([1, 1, 1]);
  expect(before.text).toContain('"units": "gigabytes"');

  repo.ledger.prune({ maxEntries: 10, maxDays: 1 });
  expect(repo.ledger.count({ kind: ["task", "result", "verdict"] })).toBe(0);
  expect(await contextFor("Is the disk full?", repo.options)).toEqual(before);
  expect(readdirSync(join(repo.stateDir, "evolution/skills"))).toEqual([NAME]);
});
