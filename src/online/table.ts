/** A table of losses or payoffs, from a file or from the spec itself. */

import { InputError } from "../errors.js";
import { formatCount } from "../format.js";
import type { Reading } from "../io/reading.js";
import { loadTable, type NumberTable } from "../io/table-file.js";
import { LIMITS } from "../limits.js";

export async function tableOf(
  { file, matrix = [] }: { file?: string; matrix?: number[][] },
  field: string,
  reading: Reading,
): Promise<NumberTable> {
  if (file !== undefined) return loadTable(file, reading);
  const [rows, cols] = [matrix.length, matrix[0].length];
  const ragged = matrix.findIndex((row) => row.length !== cols);
  if (ragged >= 0) {
    throw new InputError(
      `${field}.matrix[${ragged}]`,
      `has ${matrix[ragged].length} numbers, but the first row has ${cols}`,
    );
  }
  if (rows * cols > LIMITS.tableEntries) {
    throw new InputError(
      `${field}.matrix`,
      `may have ${formatCount(LIMITS.tableEntries)} entries, got ${formatCount(rows * cols)}`,
    );
  }
  const values = new Float64Array(rows * cols);
  for (const [index, row] of matrix.entries()) values.set(row, index * cols);
  return { rows, cols, values };
}
