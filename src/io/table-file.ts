/** A table of numbers from a user's file. */

import { nameOf } from "#files";
import { InputError } from "../base/errors.js";
import { formatCount } from "../base/format.js";
import { LIMITS } from "../base/limits.js";
import { toDense } from "../base/matrix.js";
import type { Notes, NumberTable } from "../base/reading.js";
import { loadMatrices } from "./matrix-file.js";

/** @param complex Whether complex numbers are read, or refused. */
export async function loadTable(path: string, reading: Notes, complex = false): Promise<NumberTable> {
  const { matrices, ...names } = await loadMatrices(path, reading, complex);
  if (matrices.length > 1)
    throw new InputError(nameOf(path), `is a stack of ${formatCount(matrices.length)} matrices; expected one table`);
  const [{ rows, cols }] = matrices;
  if (rows * cols > LIMITS.tableEntries) {
    throw new InputError(
      nameOf(path),
      `has ${formatCount(rows)} × ${formatCount(cols)}, more than the limit of ${formatCount(LIMITS.tableEntries)} entries`,
    );
  }
  return { rows, cols, values: toDense(matrices[0]).values, ...names };
}
