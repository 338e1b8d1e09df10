/**
 * Gaussian matrices after rotations that keep the start vectors among the first coordinates. What is left has the same
 * law of errors, and t steps reach only its leading rows. `docs/mathematics.md` has the models and their sources.
 */

import type { Pausable } from "../../../base/pause.js";
import { chi } from "../../random/chi.js";
import { type Draws, STREAM } from "../../random/generator.js";
import { rowByRow } from "../space.js";
import type { BandedEnsemble, BidiagonalEnsemble, HessenbergEnsemble } from "./ensemble.js";

/** Row i of the lower banded B, for G = B Bᵀ: its entries in columns i − 2, i − 1 and i. */
export type Bands = [second: number, first: number, diagonal: number][];

/** The entries that rows 0 and 1 would have left of the matrix are the two start vectors, not normalised. */
export function sampleBands(
  { size, fullSize, samples }: BandedEnsemble,
  draws: Draws,
): { bands: Bands; start: Float64Array } {
  const normals = draws.row(STREAM.matrix, 0, size);
  const bands: Bands = Array.from(normals, (normal, i) => [
    chi(draws, i, 1, fullSize - i),
    normal,
    chi(draws, i, 0, samples - i),
  ]);
  const start = new Float64Array(2 * size);
  start[0] = bands[0][0];
  start[size] = bands[0][1];
  if (size > 1) start[size + 1] = bands[1][0];
  const inside = bands.map((row, i) => row.map((entry, k) => (i + k < 2 ? 0 : entry / Math.sqrt(samples))));
  return { bands: inside as Bands, start };
}

/** The same for one start vector, which needs one band less (Dumitriu and Edelman, 2002). */
export function sampleBidiagonal(
  { size, fullSize, samples }: Pick<BidiagonalEnsemble, "size" | "fullSize" | "samples">,
  draws: Draws,
): { bands: Bands; start: Float64Array } {
  const entry = (i: number, slot: 0 | 1, side: number): number => chi(draws, i, slot, side - i) / Math.sqrt(samples);
  return {
    bands: Array.from({ length: size }, (_, i) => [0, i > 0 ? entry(i, 1, fullSize) : 0, entry(i, 0, samples)]),
    start: new Float64Array(size).fill(chi(draws, 0, 1, fullSize), 0, 1),
  };
}

/** The rows of I + radius·H/√fullSize. On and above the diagonal, H has the dense matrix's own entries. */
export function sampleHessenberg(
  { size, fullSize, radius }: HessenbergEnsemble,
  draws: Draws,
): Pausable<Float64Array[]> {
  return rowByRow(size, (i) => {
    const row = draws.row(STREAM.matrix, i, size).fill(0, 0, i);
    if (i > 0) row[i - 1] = chi(draws, i, 0, fullSize - i);
    return row.map((entry, j) => (radius / Math.sqrt(fullSize)) * entry + (i === j ? 1 : 0));
  });
}
