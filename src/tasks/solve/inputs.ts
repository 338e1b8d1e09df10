/** Reads and checks the matrices and vectors of a `solve` spec. */

import * as z from "zod";
import { InputError } from "../../base/errors.js";
import { formatCount, formatNumber, formatValue } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { type Matrix, matrixOfRows, type SparseMatrix, toDense } from "../../base/matrix.js";
import type { Reading } from "../../base/reading.js";
import { check } from "../../base/spec/check.js";
import { count, fields } from "../../base/spec/fields.js";

export async function readMatrix(given: unknown, field: string, reading: Reading): Promise<Matrix> {
  const isObject = typeof given === "object" && given !== null && !isList(given);
  const matrix =
    typeof given === "string"
      ? await readFile(given, field, reading)
      : isObject
        ? compressed(given, field)
        : matrixOfRows(given, field);
  refuseScale(matrix.values, field);
  return matrix;
}

/** @param expected The length, and what sets it. */
export async function readVector(
  given: unknown,
  field: string,
  reading: Reading,
  expected?: [number, string],
): Promise<Float64Array> {
  let values: Float64Array;
  if (typeof given === "string" || (Array.isArray(given) && isList(given[0]))) {
    const table = typeof given === "string" ? await readFile(given, field, reading) : matrixOfRows(given, field);
    if (table.rows > 1 && table.cols > 1) {
      const shape = `${formatCount(table.rows)} × ${formatCount(table.cols)}`;
      throw new InputError(field, `expected one row or one column of numbers, got ${shape}`);
    }
    values = toDense(table).values;
  } else values = numbers(given, field);
  if (expected && values.length !== expected[0]) {
    throw new InputError(field, `has ${formatCount(values.length)} numbers, but ${expected[1]}`);
  }
  if (values.length === 0) throw new InputError(field, "is empty");
  refuseScale(values, field);
  return values;
}

export function isList(given: unknown): given is ArrayLike<number> {
  return Array.isArray(given) || (ArrayBuffer.isView(given) && "length" in given);
}

function numbers(given: unknown, field: string): Float64Array {
  if (!isList(given)) {
    const found =
      given === undefined
        ? "missing; expected a list of numbers"
        : `expected a list of numbers, got ${formatValue(given)}`;
    throw new InputError(field, found);
  }
  for (let i = 0; i < given.length; i++) {
    if (!Number.isFinite(given[i]))
      throw new InputError(`${field}[${i}]`, `expected a finite number, got ${formatValue(given[i])}`);
  }
  return new Float64Array(given);
}

async function readFile(path: string, field: string, reading: Reading): Promise<Matrix> {
  if (path === "") throw new InputError(field, "the file name is empty");
  const loaded = await reading.matrices(path);
  if (loaded.matrices.length === 1) return loaded.matrices[0];
  throw new InputError(path, `holds ${formatCount(loaded.matrices.length)} matrices, and ${field} takes one`);
}

const side = count(LIMITS.solveSide);
const list = z.custom<ArrayLike<number>>(isList, "expected a list of numbers");
const compressedSchema = fields({ shape: z.tuple([side, side]), indptr: list, indices: list, data: list });

function compressed(given: object, field: string): SparseMatrix {
  const { shape, indptr, indices, data } = check(z.object({ [field]: compressedSchema }), { [field]: given })[field];
  const [rows, cols] = shape;
  const refuse = (key: string, reason: string): never => {
    throw new InputError(`${field}.${key}`, reason);
  };
  if (indptr.length !== rows + 1)
    refuse("indptr", `expected ${rows + 1} numbers for ${rows} rows, got ${indptr.length}`);
  if (data.length > LIMITS.solveEntries)
    refuse("data", `may have ${formatCount(LIMITS.solveEntries)} entries, got ${formatCount(data.length)}`);
  if (indices.length !== data.length) refuse("indices", `has ${indices.length} numbers, but data has ${data.length}`);
  for (let i = 0; i <= rows; i++) {
    const [least, most] = [i === rows ? data.length : i && indptr[i - 1], i && data.length];
    if (!(Number.isInteger(indptr[i]) && indptr[i] >= least && indptr[i] <= most))
      refuse(`indptr[${i}]`, `indptr must rise from 0 to the ${data.length} entries, got ${formatValue(indptr[i])}`);
  }
  for (let at = 0; at < indices.length; at++) {
    if (!(Number.isInteger(indices[at]) && indices[at] >= 0 && indices[at] < cols))
      refuse(`indices[${at}]`, `expected a column from 0 to ${cols - 1}, got ${formatValue(indices[at])}`);
  }
  const values = numbers(data, `${field}.data`);
  return { kind: "sparse", rows, cols, rowStarts: new Uint32Array(indptr), columns: new Uint32Array(indices), values };
}

/** Squared norms of AᵀA v must fit in f64. */
function refuseScale(values: Float64Array, field: string): void {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  if (largest === 0 || (largest >= 1 / LIMITS.scale && largest <= LIMITS.scale)) return;
  const range = `${formatNumber(1 / LIMITS.scale, 1)} and ${formatNumber(LIMITS.scale, 1)}`;
  throw new InputError(field, `the largest entry must lie between ${range}, got ${formatNumber(largest)}; rescale it`);
}
