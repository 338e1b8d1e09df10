/** What the back ends need of one of the user's matrices: its spectrum, or itself in coordinates without its kernel. */
import { InputError } from "../../../base/errors.js";
import { LIMITS } from "../../../base/limits.js";
import { type DenseMatrix, type Matrix, refuseLargeForProblem, toDense } from "../../../base/matrix.js";
import { withPauses } from "../../../base/pause.js";
import { decompose, product, transpose } from "../../algebra/index.js";
import { rowByRow } from "../space.js";
import { singularSeconds, singularValues } from "./singular-values.js";

export const ROLES = ["operator", "bilinear", "least-squares"] as const;
export type Role = (typeof ROLES)[number];

export interface Analysed {
  matrix: DenseMatrix;
  /** The operator's singular values that are not zero, descending. */
  moduli: Float64Array;
  /** Whether these are all that matters: for a game, least squares, or a positive semidefinite operator. */
  diagonal: boolean;
  /** That of the job, which also stops what is worked out later. */
  signal?: AbortSignal;
}

/** A `File` gives the same matrices to every run, so a page that reruns it pays for their singular values once. */
const decomposed = new WeakMap<Matrix, Float64Array>();

export function analysisSeconds(given: Matrix): number {
  return decomposed.has(given) ? 0 : singularSeconds(given.rows, given.cols);
}

export async function analyse(given: Matrix, role: Role, field: string, signal?: AbortSignal): Promise<Analysed> {
  const { rows, cols } = given;
  if (role === "operator" && rows !== cols) {
    throw new InputError(
      field,
      `an operator must be square, got ${rows} × ${cols}; take it as bilinear or least-squares`,
    );
  }
  refuseLargeForProblem(given, field);
  const matrix = toDense(given);
  const largest = largestOf(matrix.values);
  if (largest === 0) throw new InputError(field, "the matrix is zero, so every point is a solution");
  const reach = role === "least-squares" ? Math.sqrt(LIMITS.scale) : LIMITS.scale;
  if (largest > reach || largest < 1 / reach) {
    throw new InputError(field, `the largest entry must be within a factor of ${reach} of 1, got ${largest}`);
  }
  const scaled = rowByRow(rows, (i) => rowOf(matrix, i).map((value) => value / largest));
  const found = decomposed.get(given) ?? (await withPauses(singularValues(await withPauses(scaled, signal)), signal));
  decomposed.set(given, found);
  const values = found.map((value) => value * largest);
  // NumPy's rule for the rank.
  const rounding = Math.max(rows, cols) * 2 ** -52;
  const kept = values.filter((value) => value > rounding * values[0]);
  const moduli = role === "least-squares" ? kept.map((value) => value * value) : kept;
  return { matrix, moduli, diagonal: role !== "operator" || isSemidefinite(matrix, values, rounding), signal };
}

function largestOf(values: Float64Array): number {
  let largest = 0;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at]));
  return largest;
}

function rowOf({ cols, values }: DenseMatrix, i: number): Float64Array {
  return values.subarray(i * cols, (i + 1) * cols);
}

/** Views of the matrix's own entries. */
export function rowsOf(matrix: DenseMatrix): Float64Array[] {
  return Array.from({ length: matrix.rows }, (_, i) => rowOf(matrix, i));
}

/** A symmetric matrix has no negative eigenvalue just when its singular values add up to its trace. */
function isSemidefinite({ rows, values }: DenseMatrix, singular: Float64Array, rounding: number): boolean {
  let trace = 0;
  for (let i = 0; i < rows; i++) {
    trace += values[i * rows + i];
    for (let j = 0; j < i; j++) {
      if (Math.abs(values[i * rows + j] - values[j * rows + i]) > rounding * singular[0]) return false;
    }
  }
  return trace >= singular.reduce((sum, value) => sum + value) * (1 - 4 * rounding);
}

export function isSingular({ matrix, moduli }: Analysed): boolean {
  return moduli.length < matrix.cols;
}

const rotated = new WeakMap<Analysed, Float64Array>();

/** VᵀAV, where V has the row space first and the kernel last. */
export async function withoutKernel(analysed: Analysed): Promise<Float64Array> {
  const { matrix, moduli, signal } = analysed;
  const known = isSingular(analysed) ? rotated.get(analysed) : matrix.values;
  if (known) return known;
  const { left, right } = await decompose("singularVectors", rowsOf(matrix), signal);
  const rotation = await withPauses(product(await withPauses(transpose(right), signal), left), signal);
  const values = new Float64Array(matrix.values.length);
  for (const [i, row] of rotation.entries()) {
    for (let j = 0; j < moduli.length; j++) values[i * matrix.cols + j] = row[j] * moduli[j];
  }
  rotated.set(analysed, values);
  return values;
}
