/** Householder's reduction of a Gram matrix XᵀX, in f64. */

import type { Pausable } from "../../../base/pause.js";
import { addScaled, dot, norm } from "../space.js";

/** Coupling k joins row k to the next. */
export interface SymmetricTridiagonal {
  diagonal: number[];
  couplings: number[];
}

/** XᵀX after Householder's reflections, which keep its eigenvalues. */
/** @param vectors They are turned with the matrix. */
export function* tridiagonalGram(rows: Float64Array[], vectors: Float64Array[] = []): Pausable<SymmetricTridiagonal> {
  const gram = Array.from(rows[0], () => new Float64Array(rows[0].length));
  for (const row of rows) {
    for (const [i, into] of gram.entries()) addScaled(into, row[i], row);
    yield;
  }
  const couplings = gram.map(() => 0);
  for (const [k, row] of gram.entries()) {
    const v = row.slice().fill(0, 0, k + 1);
    const length = norm(v);
    if (length < 1e-100) continue;
    v[k + 1] += v[k + 1] < 0 ? -length : length;
    const beta = 2 / dot(v, v);
    const q = Float64Array.from(gram, (other) => beta * dot(other, v));
    addScaled(q, (-beta * dot(q, v)) / 2, v);
    for (let i = k + 1; i < gram.length; i++) {
      addScaled(gram[i], -v[i], q);
      addScaled(gram[i], -q[i], v);
    }
    for (const vector of vectors) addScaled(vector, -beta * dot(vector, v), v);
    couplings[k] = v[k + 1] < 0 ? length : -length;
    yield;
  }
  return { diagonal: gram.map((row, k) => row[k]), couplings };
}
