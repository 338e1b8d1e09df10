/** The cells of one run whose history is its own. `backends/reference/online.ts` is the definition. */
import { selectInstances } from "../random";
import { advance, play, regretOf, start } from "./learner";
import { rowOf } from "./losses";
import { drawForRun, Stream } from "./noise";
import { distance, Learner, noiseRows, Setup, STABILITY_DRAWS } from "./records";

const PROBE_STRIDE: usize = 64;
/** Room for more axes than a grid may have. */
const PROBE_NOISE = memory.data(16 * 64, 16);

/** Plays under the perturbations of a record, and gives the mean distance from the plays of the last call. */
function probe(learner: Learner, record: i32): f64 {
  const first = STABILITY_DRAWS * record;
  for (let row = 0; row < noiseRows(learner); row++) {
    drawForRun(PROBE_NOISE + PROBE_STRIDE * row, Stream.Stability, learner.law, row, first, STABILITY_DRAWS);
  }
  let moved: f64 = 0;
  for (let j = 0; j < STABILITY_DRAWS; j++) {
    const action = play(learner, Stream.Stability, first + j, PROBE_NOISE + 4 * j, PROBE_STRIDE);
    moved += distance(learner, load<i32>(learner.probed + 4 * j), action);
    store<i32>(learner.probed + 4 * j, action);
  }
  return moved / STABILITY_DRAWS;
}

/** The learners, a list of addresses, have the same losses: each row is worked out once. */
export function runRegret(setup: Setup, learners: usize, count: i32, run: f64, output: usize): void {
  selectInstances(setup.seed, run);
  for (let k = 0; k < count; k++) start(load<Learner>(learners + 4 * k));
  for (let t = 1, record = 0; t <= setup.rounds; t++) {
    const losses = rowOf(load<Learner>(learners).losses, t - 1);
    const due = load<i32>(setup.recorded + 4 * record);
    for (let k = 0; k < count; k++) {
      const learner = load<Learner>(learners + 4 * k);
      if (t === due) probe(learner, record);
      advance(learner, t, losses, t + 1 >= due);
      if (t !== due) continue;
      const cell = output + setup.cellStride * (learner.firstCell + 2 * record);
      store<f32>(cell, regretOf(learner));
      store<f32>(cell + setup.cellStride, <f32>probe(learner, record));
    }
    if (t === due) record++;
  }
}

// @inline
function tally(learner: Learner): i32 {
  const at = learner.plays + 4 * learner.played;
  store<i32>(at, load<i32>(at) + 1);
  return learner.played;
}

/** Also clears the counts for the next run. */
function writePlays(learner: Learner, output: usize, cellStride: usize): void {
  for (let k = 0; k < learner.count; k++) {
    store<f32>(output + cellStride * (learner.firstCell + k), <f32>load<i32>(learner.plays + 4 * k));
  }
  memory.fill(learner.plays, 0, learner.bytes);
}

export function runEquilibrium(setup: Setup, x: Learner, y: Learner, run: f64, output: usize): void {
  selectInstances(setup.seed, run);
  start(x);
  start(y);
  for (let t = 1, record = 0; t <= setup.rounds; t++) {
    const i = tally(x);
    const j = tally(y);
    advance(x, t, rowOf(x.losses, j), false);
    advance(y, t, rowOf(y.losses, i), false);
    if (t !== load<i32>(setup.recorded + 4 * record)) continue;
    store<f32>(output + setup.cellStride * record++, (regretOf(x) + regretOf(y)) / <f32>t);
  }
  writePlays(x, output, setup.cellStride);
  writePlays(y, output, setup.cellStride);
}
