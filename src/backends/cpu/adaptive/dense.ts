/** Square matrices that are kept whole. */

import type { HessenbergEnsemble, MatricesEnsemble, SquareEnsemble } from "../../../math/linear/ensembles/ensemble.js";
import { cornerOf, plantCorner } from "../../../math/linear/tails/outlier.js";
import type { Outlier } from "../../../math/linear/tails/planting.js";
import { Draws } from "../../../math/random/generator.js";
import { PRECISE_FORM } from "../kernels.js";
import type { Machine } from "../machine.js";
import { GAUSSIAN, selectEntries } from "../sampler.js";
import { chiDrawer, rowDrawer, startDrawer } from "./draws.js";
import { allocateVectors, type Loader, padded } from "./operators.js";

/** The start of a planted Hessenberg matrix has at most this many entries. */
const PLANTED_START = 3;

/** `matrix` and `start` are indices of `machine.doubles`. */
function setDense(
  machine: Machine,
  form: "dense" | "hessenberg",
  side: number,
  count = 1,
): Record<"size" | "matrix" | "start", number> {
  const size = padded(side);
  const [matrix, start] = [machine.allocate(8 * size * size * count), allocateVectors(machine, size, 1)];
  machine.kernels.setPreciseOperator(PRECISE_FORM[form], size, matrix, start, form === "dense" ? size : PLANTED_START);
  return { size, matrix: matrix / 8, start: start / 8 };
}

export function square(machine: Machine, { size: side, radius, entries }: SquareEnsemble, seed: number): Loader {
  const { size, matrix, start } = setDense(machine, "dense", side);
  const drawRow = rowDrawer(machine, selectEntries(machine, entries), side, radius / Math.sqrt(side));
  const drawStart = startDrawer(machine, side);
  function load(first: number, lane: number): void {
    machine.kernels.selectInstances(seed, first + lane);
    machine.doubles.set(drawStart(0), start);
    for (let i = 0; i < side; i++) {
      drawRow(i, 8 * (matrix + size * i));
      machine.doubles[matrix + size * i + i] += 1;
    }
  }
  return { size, load };
}

export function hessenberg(machine: Machine, ensemble: HessenbergEnsemble, seed: number, outlier?: Outlier): Loader {
  const { size: side, fullSize, radius } = ensemble;
  const scale = radius / Math.sqrt(fullSize);
  const { size, matrix, start } = setDense(machine, "hessenberg", side);
  const drawRow = rowDrawer(machine, GAUSSIAN, side, scale);
  const drawChis = chiDrawer(machine, side, 0, fullSize);
  let rows: Float64Array[] | undefined;
  function load(first: number, lane: number): void {
    const { doubles } = machine;
    rows ??= Array.from({ length: side }, (_, i) => doubles.subarray(matrix + size * i, matrix + size * i + side));
    machine.kernels.selectInstances(seed, first + lane);
    const chis = drawChis();
    for (const [i, row] of rows.entries()) {
      drawRow(i, row.byteOffset);
      row.fill(0, 0, i)[i] += 1;
      if (i > 0) row[i - 1] = scale * chis[4 * i];
    }
    const draws = new Draws(seed, first + lane);
    doubles.fill(0, start, start + PLANTED_START);
    doubles.set(outlier ? plantCorner(cornerOf(outlier, draws), ensemble, draws, rows) : [1], start);
  }
  return { size, load };
}

export function matrices(machine: Machine, ensemble: MatricesEnsemble, seed: number): Loader {
  const { size: side, ranks, values } = ensemble;
  const { size, matrix, start } = setDense(machine, "dense", side, ranks.length);
  for (let row = 0; row < side * ranks.length; row++) {
    const at = matrix + size * (size * Math.floor(row / side) + (row % side));
    machine.doubles.set(values.subarray(row * side, (row + 1) * side), at);
  }
  const drawStart = startDrawer(machine, side);
  function load(first: number, lane: number): void {
    const which = (first + lane - ensemble.first) % ranks.length;
    machine.kernels.selectPreciseMatrix(8 * (matrix + size * size * which), ranks[which]);
    machine.kernels.selectInstances(seed, first + lane);
    machine.doubles.set(drawStart(0).fill(0, ranks[which]), start);
  }
  return { size, load };
}
