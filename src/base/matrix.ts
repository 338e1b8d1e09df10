/** A user's matrix, as it is read from a file or a spec. */
import { InputError } from "./errors.js";
import { formatCount, formatValue } from "./format.js";
import { LIMITS } from "./limits.js";

interface Shape {
  rows: number;
  cols: number;
}

export interface DenseMatrix extends Shape {
  kind: "dense";
  /** Row by row. */
  values: Float64Array;
}

/** Compressed rows: row i has the entries from rowStarts[i] up to rowStarts[i + 1]. Entries in one place add up. */
export interface SparseMatrix extends Shape {
  kind: "sparse";
  rowStarts: Uint32Array;
  columns: Uint32Array;
  values: Float64Array;
}

export type Matrix = DenseMatrix | SparseMatrix;

export const PROBLEM_LIMIT = `a matrix to average over may have ${formatCount(LIMITS.denseEntries)} entries, zeros included, and ${formatCount(LIMITS.userSide)} on its smaller side`;

export function refuseLargeForProblem({ rows, cols }: Shape, field: string): void {
  if (rows * cols > LIMITS.denseEntries || Math.min(rows, cols) > LIMITS.userSide)
    throw new InputError(field, `${PROBLEM_LIMIT}; got ${formatCount(rows)} × ${formatCount(cols)}`);
}

export function toDense(matrix: Matrix): DenseMatrix {
  if (matrix.kind === "dense") return matrix;
  const { rows, cols, rowStarts, columns } = matrix;
  const values = new Float64Array(rows * cols);
  for (let i = 0; i < rows; i++) {
    for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) values[i * cols + columns[at]] += matrix.values[at];
  }
  return { kind: "dense", rows, cols, values };
}

/** Checks a list of rows, each an array or a typed array. A schema would take far longer over a large one. */
export function matrixOfRows(given: unknown, field: string): DenseMatrix {
  const isRow = (row: unknown): row is ArrayLike<unknown> => Array.isArray(row) || ArrayBuffer.isView(row);
  if (!Array.isArray(given) || !isRow(given[0]) || !(given[0].length > 0)) {
    throw new InputError(field, `expected a matrix, as a list of rows of numbers; got ${formatValue(given)}`);
  }
  const [rows, cols] = [given.length, given[0].length];
  for (const [i, row] of given.entries()) {
    if (!isRow(row)) throw new InputError(`${field}[${i}]`, `expected a row of numbers, got ${formatValue(row)}`);
    if (row.length !== cols)
      throw new InputError(`${field}[${i}]`, `has ${row.length} numbers, but the first row has ${cols}`);
  }
  const values = new Float64Array(rows * cols);
  for (const [i, row] of given.entries()) {
    for (let j = 0; j < cols; j++) {
      if (!Number.isFinite(row[j]))
        throw new InputError(`${field}[${i}][${j}]`, `expected a finite number, got ${formatValue(row[j])}`);
      values[i * cols + j] = row[j];
    }
  }
  return { kind: "dense", rows, cols, values };
}
