/** A multi-start local search that needs no derivatives. It promises no global minimum. */

import type { Box } from "../../math/online/actions.js";
import { type Draws, unitUniform } from "../../math/random/generator.js";
import { clamp } from "./checks.js";
import type { Loss } from "./types.js";

const SAMPLES = 64;
const SAMPLED_STARTS = 3;
/** Steps are shares of each axis. Every start descends to the coarse one, and only the best to the fine one. */
const [SCAN_STEP, COARSE_STEP, FINE_STEP] = [2 ** -4, 2 ** -7, 2 ** -20];
/** Bounds the time spent creeping along a narrow valley. */
const SWEEPS_PER_STEP = 100;

interface Candidate {
  x: number[];
  value: number;
}

export function randomPoints(box: Box, count: number, draws: Draws, stream: number, row: number): number[][] {
  const words = draws.wordRow(stream, row, count * box.length);
  return Array.from({ length: count }, (_, k) =>
    box.map(([low, high], axis) => low + (high - low) * unitUniform(words[k * box.length + axis])),
  );
}

/** Starts from `known`, and from the lowest of the points that `sample` gives. */
export function search(objective: Loss, box: Box, known: number[], sample: (count: number) => number[][]): number[] {
  const at = (x: number[]): Candidate => ({ x, value: objective(x) });
  const byValue = (a: Candidate, b: Candidate): number => a.value - b.value;

  const tryOnAxis = (best: Candidate, axis: number, coordinate: number): Candidate => {
    const inside = clamp(coordinate, box[axis]);
    if (inside === best.x[axis]) return best;
    const trial = at(best.x.with(axis, inside));
    return trial.value < best.value ? trial : best;
  };

  /** Looks along the whole of each axis in turn, which crosses ridges that small steps cannot. */
  const scan = (start: Candidate): Candidate => {
    let best = start;
    for (const [axis, [low, high]] of box.entries()) {
      for (let share = 0; share <= 1; share += SCAN_STEP) best = tryOnAxis(best, axis, low + share * (high - low));
    }
    return best;
  };

  const sweep = (start: Candidate, step: number): Candidate =>
    box.reduce((best, [low, high], axis) => {
      const up = tryOnAxis(best, axis, best.x[axis] + step * (high - low));
      return up === best ? tryOnAxis(best, axis, best.x[axis] - step * (high - low)) : up;
    }, start);

  /** A pattern search: a move that paid is repeated before the next sweep, so it gathers speed along a valley. */
  const descend = (start: Candidate, firstStep: number, lastStep: number): Candidate => {
    let best = start;
    for (let step = firstStep; step >= lastStep; step /= 2) {
      for (let sweeps = 0, from = best; sweeps < SWEEPS_PER_STEP; sweeps++) {
        const found = sweep(from, step);
        if (found.value < best.value) {
          from = at(found.x.map((value, axis) => clamp(2 * value - best.x[axis], box[axis])));
          best = found;
        } else if (from === best) break;
        else from = best;
      }
    }
    return best;
  };

  const sampled = sample(SAMPLES).map(at).sort(byValue).slice(0, SAMPLED_STARTS);
  const [best] = [at(known), ...sampled].map((start) => descend(scan(start), SCAN_STEP / 2, COARSE_STEP)).sort(byValue);
  return descend(scan(best), SCAN_STEP / 2, FINE_STEP).x;
}
