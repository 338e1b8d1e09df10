/**
 * Lanczos on two copies of XᵀX, for one instance whose rows lie across the lanes. X comes in panels of four rows, laid
 * out as [block of four columns][row]. `vectors` holds the current vector, the previous one and their product, each
 * with `stride` pairs of SIMD vectors, one for each copy. Least squares leaves the second copy zero.
 * Lost orthogonality is harmless to a table: polynomials of the tridiagonal still match those of a matrix within rounding of
 * the true one (Greenbaum, 1989).
 */
import { across, dot, mad, msub, mul, splat, V } from "./simd";

/** Takes the two starts, one after the other, from the place of the previous vector. Returns their length. */
export function lanczosStart(vectors: usize, stride: usize): f32 {
  const bytes = V * 2 * stride;
  const starts = vectors + bytes;
  const norm = f32x4.sqrt(across(dot(starts, starts, 2 * stride)));
  const scale = f32x4.div(splat(1), norm);
  for (let at: usize = 0; at < V * stride; at += V) {
    v128.store(vectors + 2 * at, mul(v128.load(starts + at), scale));
    v128.store(vectors + 2 * at, mul(v128.load(starts + V * stride + at), scale), 16);
  }
  memory.fill(starts, 0, bytes);
  return f32x4.extract_lane(norm, 0);
}

/**
 * Adds RᵀR v to the product for a panel R, which stays in cache between its two uses. V8 unrolls these loops only
 * inside another, and without that it keeps one of the sums in memory, which halves the speed.
 */
// @inline
function addPanel(panel: usize, stride: usize, vector: usize, product: usize, isPaired: bool): void {
  const end = panel + 4 * V * stride;
  let a0 = splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  let at = panel;
  let pair = vector;
  do {
    const a = v128.load(pair);
    const b = v128.load(pair, 16);
    let entry = v128.load(at, 48);
    a3 = mad(a3, entry, a);
    b3 = mad(b3, entry, b);
    entry = v128.load(at, 32);
    a2 = mad(a2, entry, a);
    b2 = mad(b2, entry, b);
    entry = v128.load(at, 16);
    a1 = mad(a1, entry, a);
    b1 = mad(b1, entry, b);
    entry = v128.load(at);
    a0 = mad(a0, entry, a);
    b0 = mad(b0, entry, b);
    at += 4 * V;
    pair += 2 * V;
  } while (at < end);
  a0 = across(a0);
  a1 = across(a1);
  a2 = across(a2);
  a3 = across(a3);
  b0 = across(b0);
  b1 = across(b1);
  b2 = across(b2);
  b3 = across(b3);
  at = panel;
  pair = product;
  do {
    const x0 = v128.load(at);
    const x1 = v128.load(at, 16);
    const x2 = v128.load(at, 32);
    const x3 = v128.load(at, 48);
    v128.store(pair, mad(mad(mad(mad(v128.load(pair), x0, a0), x1, a1), x2, a2), x3, a3));
    if (isPaired) v128.store(pair, mad(mad(mad(mad(v128.load(pair, 16), x0, b0), x1, b1), x2, b2), x3, b3), 16);
    at += 4 * V;
    pair += 2 * V;
  } while (at < end);
}

/** Writes one lane of link number `index` of a tridiagonal: `link` is the address of that lane's diagonal entry. */
export function lanczosStep(
  matrix: usize,
  rows: usize,
  stride: usize,
  scale: f32,
  vectors: usize,
  link: usize,
  index: usize,
  isPaired: bool,
): void {
  const bytes = V * 2 * stride;
  const previous = vectors + bytes;
  const product = previous + bytes;
  memory.fill(product, 0, bytes);
  for (let row: usize = 0; row < rows; row += 4) {
    if (isPaired) addPanel(matrix + V * stride * row, stride, vectors, product, true);
    else addPanel(matrix + V * stride * row, stride, vectors, product, false);
  }

  const before = splat(index === 0 ? 0 : load<f32>(link - V));
  for (let at: usize = 0; at < bytes; at += V) {
    v128.store(product + at, msub(mul(v128.load(product + at), splat(scale)), before, v128.load(previous + at)));
  }
  const diagonal = across(dot(product, vectors, 2 * stride));
  for (let at: usize = 0; at < bytes; at += V) {
    v128.store(product + at, msub(v128.load(product + at), diagonal, v128.load(vectors + at)));
  }
  const after = f32x4.sqrt(across(dot(product, product, 2 * stride)));
  const inverse = v128.and(f32x4.div(splat(1), after), f32x4.gt(after, splat(1e-15)));
  memory.copy(previous, vectors, bytes);
  for (let at: usize = 0; at < bytes; at += V) v128.store(vectors + at, mul(v128.load(product + at), inverse));
  v128.store32_lane(link, diagonal, 0);
  v128.store32_lane(link + V, after, 0);
}
