/** An operator in an orthonormal basis of its Krylov space, in f64. */
import type { Pausable } from "../../../base/pause.js";
import { addScaled, dot, type Multiply, norm } from "../space.js";
import { noiseIn } from "./exhaustion.js";

export function krylovLength(steps: number, symmetric: boolean): number {
  return symmetric ? 2 * steps : (steps * (steps + 3)) / 2;
}

/** Row r of column k is at this index plus r. In a symmetric matrix, row k − 1 shares the place of its mirror image. */
export function columnStart(k: number, symmetric: boolean): number {
  return symmetric ? k : krylovLength(k, false);
}

/**
 * The first `steps` columns of the Hessenberg matrix, one after the other. Column k has rows 0 to k + 1 (Arnoldi), or
 * for a symmetric operator only the last two of them (Lanczos). Once the space is exhausted, the rest is zero.
 */
export function* krylovColumns(
  multiply: Multiply,
  start: Float64Array,
  steps: number,
  symmetric: boolean,
): Pausable<Float64Array> {
  const columns = new Float64Array(krylovLength(steps, symmetric));
  const initial = norm(start);
  const basis = [start.map((value) => value / initial)];
  for (let k = 0, at = 0; k < steps; k++) {
    yield;
    const next = new Float64Array(start.length);
    multiply(basis[basis.length - 1], next);
    const before = dot(next, next);
    for (const overlap of orthogonalise(next, basis).slice(symmetric ? -1 : 0)) columns[at++] = overlap;
    const after = dot(next, next);
    if (after <= noiseIn("f64") ** 2 * before) break;
    const length = Math.sqrt(after);
    columns[at++] = length;
    if (symmetric && basis.length === 2) basis.shift();
    basis.push(next.map((value) => value / length));
  }
  return columns;
}

/** Takes from a vector its part along each unit vector of the basis in turn, and gives those parts. */
export function orthogonalise(vector: Float64Array, basis: Float64Array[]): number[] {
  return basis.map((unit) => {
    const overlap = dot(vector, unit);
    addScaled(vector, -overlap, unit);
    return overlap;
  });
}
