/** Runs a table in f64. It is the reference back end on an instance, and the theory on a law. */

import type { Pausable } from "../../base/pause.js";
import type { Wide } from "../statistics/wide.js";
import { addScaled, type Space, scale } from "./space.js";
import { type LongTable, stagesOf, type Table } from "./table.js";

/** Indexed by step, relative to dist² at the start. */
export interface Curves {
  dist2: Wide[];
  residual2: Wide[];
}

/** @param steps To stop before the table ends. */
export function iterate(space: Space, table: Table | LongTable, steps = Infinity): Pausable<Curves> {
  const rows = Math.min(table.step.length, steps * stagesOf(table));
  return table.kind === "long" ? iterateLong(space, table, rows) : iterateShort(space, table, rows);
}

function* iterateShort(space: Space, table: Table, rows: number): Pausable<Curves> {
  const e = space.start.slice();
  const move = new Float64Array(e.length);
  let g = new Float64Array(e.length);
  let previousG = new Float64Array(e.length);
  const curves: Curves = { dist2: [], residual2: [] };
  let initial = 0;
  let exponent = 0;
  for (let row = 0; ; row++) {
    const { dist2, residual2 } = space.evaluate(e, g);
    if (row === 0) initial = dist2;
    if (row % table.stages === 0) {
      curves.dist2.push({ value: dist2 / initial, exponent });
      curves.residual2.push({ value: residual2 / initial, exponent });
    }
    if (row === rows) return curves;
    yield;

    const octaves = excessOctaves(dist2);
    if (octaves !== 0) scale(2 ** -octaves, e, move, g, previousG);
    exponent += 2 * octaves;

    advance(e, move, g, previousG, table, row);
    [g, previousG] = [previousG, g];
  }
}

function advance(
  e: Float64Array,
  move: Float64Array,
  g: Float64Array,
  previousG: Float64Array,
  table: Table,
  row: number,
): void {
  const step = table.step[row];
  const momentum = table.momentum[row];
  const lag = table.lag[row];
  for (let i = 0, length = e.length; i < length; i++) {
    const moved = momentum * move[i] - step * g[i] + lag * previousG[i];
    move[i] = moved;
    e[i] += moved;
  }
}

function* iterateLong(space: Space, { step, momenta }: LongTable, rows: number): Pausable<Curves> {
  const e = space.start.slice();
  /** Each in the scale that e had at the time. */
  const moves: { move: Float64Array; exponent: number }[] = [];
  const curves: Curves = { dist2: [], residual2: [] };
  let initial = 0;
  let exponent = 0;
  for (let row = 0; ; row++) {
    const g = new Float64Array(e.length);
    const { dist2, residual2 } = space.evaluate(e, g);
    if (row === 0) initial = dist2;
    curves.dist2.push({ value: dist2 / initial, exponent });
    curves.residual2.push({ value: residual2 / initial, exponent });
    if (row === rows) return curves;
    yield;

    const octaves = excessOctaves(dist2);
    if (octaves !== 0) scale(2 ** -octaves, e);
    exponent += 2 * octaves;
    const move = g.map((value) => -step[row] * 2 ** -octaves * value);
    for (const [j, old] of moves.entries()) {
      if (momenta[row][j] !== 0)
        addScaled(move, momenta[row][j] * 2 ** Math.min(1000, (old.exponent - exponent) / 2), old.move);
    }
    addScaled(e, 1, move);
    moves.push({ move, exponent });
  }
}

/** The recurrence is linear, so a power of two can move into the exponent before f64 runs out. */
function excessOctaves(dist2: number): number {
  return dist2 > 1e30 || (dist2 > 0 && dist2 < 1e-30) ? Math.round(Math.log2(dist2) / 2) : 0;
}
