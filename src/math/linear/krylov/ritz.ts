/** Estimates of an operator's eigenvalues, from a Krylov space. */
import { withPauses } from "../../../base/pause.js";
import type { Multiply } from "../space.js";
import { columnStart, krylovColumns } from "./arnoldi.js";

export interface Ritz {
  /** As [re, im]. */
  values: [number, number][];
  /** For a symmetric operator, the length of the unit start's part along each. */
  shares?: number[];
  /** Whether the space ran out early. Then these are the very eigenvalues that the start touches. */
  exact: boolean;
}

/** A new direction that is shorter than this share of the largest entry is rounding. */
const NEGLIGIBLE = 1e-10;

/** Gives no values if a product is not finite. */
export async function ritzValues(
  multiply: Multiply,
  start: Float64Array,
  steps: number,
  symmetric: boolean,
  signal?: AbortSignal,
): Promise<Ritz> {
  const { EigenvalueDecomposition, Matrix } = await import("ml-matrix");
  const columns = await withPauses(krylovColumns(multiply, start, steps, symmetric), signal);
  const unit = columns.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) || 1;
  if (!Number.isFinite(unit) || columns.some(Number.isNaN)) return { values: [], exact: false };
  function entry(i: number, k: number): number {
    if (i > k + 1 || (symmetric && k > i + 1)) return 0;
    return columns[columnStart(k, symmetric) + i] / unit;
  }
  let size = 1;
  while (size < steps && entry(size, size - 1) > NEGLIGIBLE) size++;
  const rows = Array.from({ length: size }, (_, i) => Array.from({ length: size }, (_, k) => entry(i, k)));
  const found = new EigenvalueDecomposition(new Matrix(rows));
  return {
    values: found.realEigenvalues.map((re, k) => [unit * re, unit * found.imaginaryEigenvalues[k]]),
    shares: symmetric ? found.eigenvectorMatrix.getRow(0).map(Math.abs) : undefined,
    exact: entry(size, size - 1) <= NEGLIGIBLE,
  };
}
