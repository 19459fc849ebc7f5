import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { openRepository, POLICY_PATH } from "#core";
import { describeRunFailure, openCheckout } from "#runner";
import { setupOf } from "../packages/fitness-gate/dist/policy/scenario-setup.js";
import { seedFiles, seedsOf } from "../packages/reachability/dist/scenario/files.js";
import { prepareLaunch } from "../packages/reachability/dist/scenario/launch.js";
import { loadScenarios } from "../packages/reachability/dist/scenario/load.js";
import { commandLines } from "../packages/reachability/dist/settings.js";

/**
 * The time in ms of a commit's build, and of its scenarios without coverage, as many at once as the gate runs.
 * Checking out and copying are the gate's own costs, so they are left out.
 */
export async function timeBare(cwd, commit) {
  const repository = await openRepository(cwd);
  const { runner, scenarios: settings } = setupOf(
    JSON.parse(await repository.text(["show", `${commit}:${POLICY_PATH}`])),
  );
  const commands = [...commandLines(settings.commands), runner.build ?? ""];
  const checkout = await openCheckout(repository, `${commit}^{tree}`, {
    ...runner,
    build: undefined,
    commands,
  });
  try {
    const build = runner.build ? await timed(checkout, { line: runner.build }) : 0;
    const queue = [...(await loadScenarios(checkout.snapshot)).values()];
    const { parallel = Math.min(Math.max(availableParallelism(), 2), 8) } = settings;
    const work = async () => {
      let ms = 0;
      for (let scenario = queue.shift(); scenario; scenario = queue.shift()) {
        const status = scenario.server ? undefined : (scenario.expect?.exitCode ?? 0);
        ms += await checkout.withCopy((copy) =>
          timed(copy, bareCommand(scenario, settings, copy), status, true),
        );
      }
      return ms;
    };
    return { build, scenarios: Math.max(...(await Promise.all(Array.from({ length: parallel }, work)))) };
  } finally {
    await checkout.close();
  }
}

async function timed(place, command, status, isScenario = false) {
  const started = performance.now();
  const ending = await place.run(command);
  // A server ends with whatever status its signal gives it.
  const problem = describeRunFailure(ending, status ?? (isScenario ? ending.status : 0));
  if (problem) throw new Error(`\`${command.line}\` ${problem}.\n${ending.stderr}`);
  return performance.now() - started;
}

function bareCommand(scenario, settings, copy) {
  seedFiles(copy, seedsOf(scenario));
  const { command } = prepareLaunch(scenario, settings, copy, false);
  const env = scenario.env ?? {};
  rmSync(join(copy.scratch, "bin/node"));
  if (command.env) return { ...command, env };
  const job = join(copy.scratch, "job.json");
  writeFileSync(job, JSON.stringify({ ...JSON.parse(readFileSync(job, "utf8")), env }));
  return command;
}
