/** From a list of entries to compressed rows, in time and memory linear in the entries and the sides. */
import type { SparseMatrix } from "../../base/matrix.js";

/** Indices count from 0. */
export interface Entries {
  rowOf: Uint32Array;
  columnOf: Uint32Array;
  values: Float64Array;
}

/** @param mirror Unless 0, each entry off the diagonal also stands across it, times this. */
export function compress(rows: number, cols: number, entries: Entries, mirror: number): SparseMatrix {
  const { rowOf, columnOf, values: given } = entries;
  // Each holds the end of its row at first, and moves down to the start as the row is filled.
  const rowStarts = new Uint32Array(rows + 1);
  for (let k = 0; k < given.length; k++) {
    rowStarts[rowOf[k]]++;
    if (mirror !== 0 && rowOf[k] !== columnOf[k]) rowStarts[columnOf[k]]++;
  }
  for (let i = 0; i < rows; i++) rowStarts[i + 1] += rowStarts[i];
  const columns = new Uint32Array(rowStarts[rows]);
  const values = new Float64Array(rowStarts[rows]);
  for (let k = given.length - 1; k >= 0; k--) {
    const at = --rowStarts[rowOf[k]];
    columns[at] = columnOf[k];
    values[at] = given[k];
    if (mirror !== 0 && rowOf[k] !== columnOf[k]) {
      const across = --rowStarts[columnOf[k]];
      columns[across] = rowOf[k];
      values[across] = mirror * given[k];
    }
  }
  return sumDuplicates({ kind: "sparse", rows, cols, rowStarts, columns, values });
}

function sumDuplicates(matrix: SparseMatrix): SparseMatrix {
  const { rows, cols, rowStarts, columns, values } = matrix;
  // One past the place where each column was last kept.
  const keptBefore = new Uint32Array(cols);
  let size = 0;
  for (let i = 0, at = 0; i < rows; i++) {
    for (const end = rowStarts[i + 1]; at < end; at++) {
      const j = columns[at];
      if (keptBefore[j] > rowStarts[i]) values[keptBefore[j] - 1] += values[at];
      else {
        columns[size] = j;
        values[size] = values[at];
        keptBefore[j] = ++size;
      }
    }
    rowStarts[i + 1] = size;
  }
  return size === values.length
    ? matrix
    : { ...matrix, columns: columns.slice(0, size), values: values.slice(0, size) };
}
