/** `regret` and `equilibrium` on the CPU. */

import { InputError } from "../../../base/errors.js";
import type { EquilibriumJob, Losses, RegretJob, Rule } from "../../../math/online/job.js";
import { hasDraws } from "../../../math/online/program.js";
import { STREAM } from "../../../math/random/generator.js";
import { type BlockKernel, placeOf } from "../block.js";
import type { Machine } from "../machine.js";
import { storeLosses } from "./program.js";
import { storeActions, storeLearner, storeSetup } from "./records.js";

function guessedBy(rule: Rule): Losses | undefined {
  return rule.kind === "leader" && typeof rule.guess === "object" ? rule.guess : undefined;
}

/** A rule that meets no draws has one history for all runs. Its route depends on nothing else, and so do its values. */
export function regretKernel(machine: Machine, job: RegretJob, cellStride: number, capacity: number): BlockKernel {
  const { kernels } = machine;
  const { count, coordinates } = job.actions;
  const setup = storeSetup(machine, job, cellStride);
  const actions = storeActions(machine, job.actions);
  const stored: { f32?: number; f64?: number } = {};
  const fields = new Map<number, string>();
  const shared: number[] = [];
  const separate: number[] = [];
  for (const [index, rule] of job.rules.entries()) {
    const guess = guessedBy(rule);
    const isRandom = [job.losses, guess].some((losses) => losses?.kind === "program" && hasDraws(losses));
    const tables = isRandom ? "f32" : "f64";
    stored[tables] ??= storeLosses(machine, job.losses, count, tables);
    const guessed = guess && storeLosses(machine, guess, count, tables);
    if (guessed) fields.set(guessed, `learners[${index}].guess`);
    const firstCell = 2 * index * job.recorded.length;
    const parts = { actions, losses: stored[tables], guessed, rule, stream: STREAM.noise, firstCell };
    (isRandom ? separate : shared).push(storeLearner(machine, parts));
  }
  const work = shared.length > 0 ? machine.allocate(kernels.sharedBytes(count, coordinates.length, capacity)) : 0;
  const list = machine.store(Int32Array.from(separate));

  function run(first: number, runs: number, output: number): void {
    for (const learner of shared) kernels.runShared(setup, learner, work, first, runs, output);
    if (separate.length === 0) return;
    for (let i = 0; i < runs; i++) kernels.runRegret(setup, list, separate.length, first + i, output + placeOf(i));
  }
  return explainingFaults(machine, run, (losses, row, action) => {
    const reason = `${UNUSABLE} in round ${row + 1}, at point ${action + 1} of the grid's ${count}`;
    return new InputError(fields.get(losses) ?? "losses", reason);
  });
}

export function equilibriumKernel(machine: Machine, job: EquilibriumJob, cellStride: number): BlockKernel {
  const setup = storeSetup(machine, job, cellStride);
  const losses = job.players.map((player) => storeLosses(machine, player.losses, player.actions.count, "f32"));
  const [x, y] = job.players.map(({ actions, rule }, side) =>
    storeLearner(machine, {
      actions: storeActions(machine, actions),
      losses: losses[side],
      rule,
      stream: side === 0 ? STREAM.noise : STREAM.opponentNoise,
      firstCell: job.recorded.length + side * job.players[0].actions.count,
    }),
  );

  function run(first: number, runs: number, output: number): void {
    for (let i = 0; i < runs; i++) machine.kernels.runEquilibrium(setup, x, y, first + i, output + placeOf(i));
  }
  return explainingFaults(machine, run, (faulty, row, action) => {
    const [i, j] = faulty === losses[0] ? [action, row] : [row, action];
    return new InputError("payoff", `${UNUSABLE} at point ${i + 1} of x's grid and point ${j + 1} of y's`);
  });
}

const UNUSABLE = "is undefined, infinite or too large for f32";

/** A kernel traps at a loss that it cannot use, and leaves word of where it was. */
function explainingFaults(
  machine: Machine,
  kernel: BlockKernel,
  explain: (losses: number, row: number, action: number) => Error,
): BlockKernel {
  return (first, count, output) => {
    try {
      kernel(first, count, output);
    } catch (error) {
      const [losses, row, action] = new Uint32Array(machine.buffer, machine.kernels.faultAddress(), 3);
      throw losses === 0 ? error : explain(losses, row, action);
    }
  };
}
