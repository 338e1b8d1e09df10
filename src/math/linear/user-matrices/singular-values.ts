/** Singular values alone, along rows of memory: many times faster than a library's full decomposition. */
import type { Pausable } from "../../../base/pause.js";
import { transpose } from "../../algebra/index.js";
import { addScaled, dot, norm } from "../space.js";

/** Descending, each within a few roundoffs of the largest. The entries should be of size about 1, and are spoilt. */
export function* singularValues(rows: Float64Array[]): Pausable<Float64Array> {
  const wide = rows.length <= rows[0].length ? rows : yield* transpose(rows);
  // The bidiagonal's entries in turn, beside a zero diagonal, make a matrix with eigenvalues ±σ (Golub and Kahan, 1965).
  const eigenvalues = yield* tridiagonalEigenvalues(yield* bidiagonalise(wide));
  return eigenvalues.sort().reverse().slice(0, wide.length).map(Math.abs);
}

/** Turns v into a u with (I − uuᵀ)v along e₁, and gives v's length. */
function reflect(v: Float64Array): number {
  const length = norm(v);
  if (length < 1e-140) {
    v.fill(0);
    return 0;
  }
  v[0] += v[0] < 0 ? -length : length;
  const factor = 1 / Math.sqrt(length * Math.abs(v[0]));
  for (let i = 0; i < v.length; i++) v[i] *= factor;
  return length;
}

function* bidiagonalise(rows: Float64Array[]): Pausable<Float64Array> {
  const entries = new Float64Array(2 * rows.length);
  for (let k = 0; k < rows.length; k++) {
    const right = rows[k].subarray(k);
    entries[2 * k] = reflect(right);
    const below = rows.slice(k + 1).map((row) => row.subarray(k));
    for (const row of below) addScaled(row, -dot(row, right), right);
    const left = Float64Array.from(below, (row) => row[0]);
    entries[2 * k + 1] = reflect(left);
    const sum = new Float64Array(right.length);
    for (const [i, row] of below.entries()) addScaled(sum, left[i], row);
    for (const [i, row] of below.entries()) addScaled(row, -left[i], sum);
    yield;
  }
  return entries;
}

/** Implicit QL with Wilkinson's shift, from a zero diagonal. `beside[i]` joins rows i and i + 1; the last is 0. */
function* tridiagonalEigenvalues(beside: Float64Array): Pausable<Float64Array> {
  const diagonal = new Float64Array(beside.length);
  const negligible = 2 ** -53 * beside.reduce((most, entry) => Math.max(most, entry));
  for (let first = 0; first < beside.length; ) {
    let last = first;
    while (Math.abs(beside[last]) > negligible) last++;
    if (last === first) {
      first++;
      if (first % 64 === 0) yield;
      continue;
    }
    const half = (diagonal[first + 1] - diagonal[first]) / (2 * beside[first]);
    let g = diagonal[last] - diagonal[first] + beside[first] / (half + (half < 0 ? -1 : 1) * Math.hypot(half, 1));
    let [sin, cos, moved] = [1, 1, 0];
    for (let i = last - 1; i >= first; i--) {
      const f = sin * beside[i];
      const b = cos * beside[i];
      const radius = Math.sqrt(f * f + g * g);
      beside[i + 1] = radius;
      sin = radius > 0 ? f / radius : 0;
      cos = radius > 0 ? g / radius : 1;
      g = diagonal[i + 1] - moved;
      const r = (diagonal[i] - g) * sin + 2 * cos * b;
      moved = sin * r;
      diagonal[i + 1] = g + moved;
      g = cos * r - b;
    }
    diagonal[first] -= moved;
    beside[first] = g;
    beside[last] = 0;
  }
  return diagonal;
}

/** Roughly what `singularValues` takes. */
export function singularSeconds(rows: number, cols: number): number {
  return 5e-9 * rows * cols * Math.min(rows, cols);
}
