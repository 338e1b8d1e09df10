/** A table of losses or payoffs, from a file or from the spec itself. */

import { InputError } from "../../base/errors.js";
import { formatCount } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import type { NumberTable, Reading } from "../../base/reading.js";

export async function tableOf(
  { file, matrix = [] }: { file?: string; matrix?: number[][] },
  field: string,
  reading: Reading,
): Promise<NumberTable> {
  if (file !== undefined) return reading.table(file);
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
