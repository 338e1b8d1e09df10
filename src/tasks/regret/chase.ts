/**
 * The adversary that defeats the unperturbed leader: each round's loss is a tent on the leader's play, reaching a
 * quarter of the way across the box. On [−1, 1] it is max(0, ½ − |x − a_t|).
 */

import type { Pausable } from "../../base/pause.js";
import { parseFormula } from "../../math/expression/parse.js";
import type { ActionSet } from "../../math/online/actions.js";
import type { LossProgram } from "../../math/online/job.js";
import { diameterOf } from "../../math/online/learners.js";
import { type Binding, compileProgram } from "../../math/online/program.js";

export interface Chase {
  /** Whole numbers, so that f32 breaks the leader's many ties exactly as f64 does. */
  whole: LossProgram;
  /** The true losses are the whole ones times this. */
  factor: number;
}

export function* chase(set: ActionSet, points: number, rounds: number): Pausable<Chase> {
  const indices = set.actions.coordinates.map((axis) => axis.map((at) => Math.round((at + 0.5) * (points - 1))));
  const plays = yield* leaderPlays(indices, points, rounds);
  const bindings: Record<string, Binding> = {};
  const offsets = indices.map((values, axis) => {
    bindings[`i${axis}`] = { kind: "column", values };
    bindings[`a${axis}`] = { kind: "row", values: Float64Array.from(plays, (play) => values[play]) };
    return `abs(i${axis} - a${axis})`;
  });
  const farthest = offsets.length > 1 ? `max(${offsets.join(", ")})` : offsets[0];
  const tent = parseFormula(`max(0, ${points - 1} - 4*${farthest})`, Object.keys(bindings), "losses");
  return { whole: compileProgram(tent, bindings), factor: diameterOf(set) / indices.length / (4 * (points - 1)) };
}

function* leaderPlays(indices: Float64Array[], points: number, rounds: number): Pausable<Uint32Array> {
  const sums = new Float64Array(indices[0].length);
  const plays = new Uint32Array(rounds);
  for (let row = 1; row < rounds; row++) {
    let leader = 0;
    for (let k = 0; k < sums.length; k++) {
      let offset = 0;
      for (const axis of indices) offset = Math.max(offset, Math.abs(axis[k] - axis[plays[row - 1]]));
      sums[k] += Math.max(0, points - 1 - 4 * offset);
      if (sums[k] < sums[leader]) leader = k;
    }
    plays[row] = leader;
    yield;
  }
  return plays;
}
