/** Puts what Python has, and a spec has not, into the form that its place in the spec takes. */
import { InputError } from "../../base/errors.js";
import { formatCount } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { isSavedResult } from "../../io/spec-file.js";
import type { CompressedRows } from "../../tasks/solve/spec.js";
import { standingFor } from "../values.js";

/** The keys of `solve` that take compressed rows. */
const KEEPS_SPARSE = /^(sweep\.)?(matrix|game)(\[\d+\])?$/;
/** Eigenvalues, each of which may be a pair of its real and imaginary parts. */
const TAKES_COMPLEX = /\.values(\[\d+\])*$/;

/** Sparse matrices, complex numbers and results. @param field Where the value stands, as in `problem.matrices[0]`. */
export function asSpec(value: unknown, field = ""): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (holdsOnlyNumbers(value)) return value;
  if (Array.isArray(value)) return value.map((item, index) => asSpec(item, `${field}[${index}]`));
  if ("$sparse" in value)
    return KEEPS_SPARSE.test(field) ? value.$sparse : rowsOf(value.$sparse as CompressedRows, field);
  if ("$complex" in value) {
    if (TAKES_COMPLEX.test(field)) return value.$complex;
    throw new InputError(field, "is complex, which only the values of eigenvalues may be");
  }
  if (field && isSavedResult(value, field)) return standingFor(value, field, "it");
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, asSpec(item, field ? `${field}.${key}` : key)]),
  );
}

/** Such a list needs no change, and may be too large to copy. */
function holdsOnlyNumbers(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === "number" || holdsOnlyNumbers(item));
}

function rowsOf({ shape: [rows, cols], indptr, indices, data }: CompressedRows, field: string): number[][] {
  if (rows * cols > LIMITS.tableEntries) {
    const limit = `may have ${formatCount(LIMITS.tableEntries)} entries, zeros included`;
    throw new InputError(field, `${limit}, got ${formatCount(rows)} × ${formatCount(cols)}; only solve takes more`);
  }
  return Array.from({ length: rows }, (_, i) => {
    const row = Array<number>(cols).fill(0);
    for (let at = indptr[i]; at < indptr[i + 1]; at++) row[indices[at]] += data[at];
    return row;
  });
}
