/**
 * The optimal method for a discrete law, in the presence of rounding. The exact optimum puts a root on each isolated
 * eigenvalue and is then free to be huge beside it, where f32 lands. So each move is taken to carry a small random error.
 */

import { InputError } from "../../../base/errors.js";
import { formatCount } from "../../../base/format.js";
import { LIMITS } from "../../../base/limits.js";
import { Draws, STREAM } from "../../random/generator.js";
import { optimalSchedule } from "../krylov/optimal.js";
import { addScaled, dot } from "../space.js";
import type { Row, Schedule } from "../table.js";
import { multiplyByAtoms, startOnAtoms } from "./atoms.js";
import type { Atoms } from "./law.js";

/** Relative: 16 roundings of f32. Until it is amplified, it moves the coefficients by its square. */
const NOISE = 2 ** -20;

/** Each step and momentum gives the least expected dist², noise included; without noise that is the exact optimum. */
export function optimalOnLine({ re, weight }: Atoms): Schedule {
  // In two independent unit variates for each eigenvalue, its error is (error, 0) and its last move (along, across).
  const error = weight.map(Math.sqrt);
  const [along, across] = [new Float64Array(re.length), new Float64Array(re.length)];
  return () => {
    let [ee, eg, em, gg, gm, mm] = [0, 0, 0, 0, 0, 0];
    for (let k = 0; k < re.length; k++) {
      const g = re[k] * error[k];
      ee += error[k] * error[k];
      eg += error[k] * g;
      em += error[k] * along[k];
      gg += g * g;
      gm += g * along[k];
      mm += along[k] * along[k] + across[k] * across[k];
    }
    gg *= 1 + NOISE ** 2;
    mm *= 1 + NOISE ** 2;
    const momentum = mm > 0 ? ((eg / gg) * gm - em) / (mm - (gm / gg) * gm) : 0;
    const step = (eg + momentum * gm) / gg;

    const shrink = 1 / Math.sqrt(ee);
    for (let k = 0; k < re.length; k++) {
      const pushed = step * re[k] * error[k];
      const carried = momentum * along[k];
      const drift = (momentum * across[k]) ** 2;
      const spread = drift + NOISE ** 2 * (pushed * pushed + carried * carried + drift);
      const move = carried - pushed;
      const next = error[k] + move;
      const size = Math.sqrt(next * next + spread);
      along[k] = size > 0 ? (shrink * (move * next + spread)) / size : 0;
      across[k] = size > 0 ? (shrink * error[k] * Math.sqrt(spread)) / size : 0;
      error[k] = shrink * size;
    }
    return { step, momentum };
  };
}

/** The exact optimum, tried on a noisy copy of the law. Before a step would raise that copy's error, it starts anew. */
export function optimalInPlane(atoms: Atoms): Schedule {
  const multiply = multiplyByAtoms(atoms, 1);
  const e = startOnAtoms(atoms);
  let schedule = optimalSchedule(multiply, e, false);
  let moves: Float64Array[] = [];

  function attempt(t: number): { row: Row; move: Float64Array; left: number } {
    const row = schedule(moves.length + 1) as Required<Row>;
    const pushed = new Float64Array(e.length);
    multiply(e, pushed);
    const noise = new Draws(0, t).row(STREAM.start, 0, e.length);
    const move = pushed.map((value, i) => -row.step * value * (1 + NOISE * noise[i]));
    for (const [j, old] of moves.entries()) addScaled(move, row.momenta[j], old);
    const next = e.map((value, i) => value + move[i]);
    return { row, move, left: dot(next, next) / dot(e, e) };
  }

  return (t) => {
    if (t * atoms.re.length > LIMITS.longEntries) {
      const reason = `the optimum for ${formatCount(atoms.re.length)} complex eigenvalues may take ${t - 1} steps`;
      throw new InputError("steps", reason);
    }
    let tried = attempt(t);
    if (!(tried.left < 1)) {
      [schedule, moves] = [optimalSchedule(multiply, e, false), []];
      tried = attempt(t);
    }
    const { row, move, left } = tried;
    const momenta = [...Array(t - 1 - moves.length).fill(0), ...(row.momenta ?? [])];
    addScaled(e, 1, move);
    moves.push(move);
    if (left > 0) for (const vector of [e, ...moves]) addScaled(vector, 1 / Math.sqrt(left) - 1, vector);
    return { step: row.step, momenta };
  };
}
