/** Lanczos on copies of XᵀX in f64. It keeps its basis orthogonal, since a repeated eigenvalue would delay GMRES. */
import { addRows, multiplyRows } from "./rows";
import { addScaled, dot, scale } from "./vectors";

const WEIGHTS: usize = memory.data(32, 16);

/** Four rows at a time, which stay in cache between their uses. */
function multiplyGram(matrix: usize, rows: usize, stride: usize, bytes: usize, x: usize, into: usize): void {
  memory.fill(into, 0, bytes);
  for (let panel = matrix; panel < matrix + stride * rows; panel += 4 * stride) {
    for (let copy: usize = 0; copy < bytes; copy += stride) {
      multiplyRows(panel, stride, 0, stride, x + copy, WEIGHTS);
      addRows(panel, stride, 0, stride, WEIGHTS, into + copy);
    }
  }
}

/**
 * `basis` begins with the start and has room for `links` more vectors. Writes each link's diagonal entry and the one that
 * joins it to the next, and zeros once the space is exhausted. Returns the length of the start.
 */
export function preciseLanczos(
  matrix: usize,
  rows: usize,
  columns: usize,
  copies: usize,
  basis: usize,
  tridiagonal: usize,
  links: usize,
  noise: f64,
): f64 {
  const bytes = 8 * columns * copies;
  const norm = sqrt(dot(basis, basis, bytes));
  scale(basis, 1 / norm, bytes);
  memory.fill(tridiagonal, 0, 16 * links);
  for (let link = tridiagonal, x = basis; link < tridiagonal + 16 * links; link += 16, x += bytes) {
    const next = x + bytes;
    multiplyGram(matrix, rows, 8 * columns, bytes, x, next);
    const before = sqrt(dot(next, next, bytes));
    store<f64>(link, dot(next, x, bytes));
    // Newest first: those overlaps are the large ones, and taken last they would bring back what rounding left of the others.
    for (let old = next; old > basis; old -= bytes) addScaled(next, -dot(next, old - bytes, bytes), old - bytes, bytes);
    const after = sqrt(dot(next, next, bytes));
    if (after <= noise * before) break;
    store<f64>(link, after, 8);
    scale(next, 1 / after, bytes);
  }
  return norm;
}
