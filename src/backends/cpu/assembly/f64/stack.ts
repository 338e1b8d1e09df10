/**
 * Arnoldi, or Lanczos, on a stack of Hessenberg matrices. Every entry, and every row of a vector, is a run of `run`
 * bytes with one f64 for each matrix. Basis vector k ends after row k, which saves two thirds of the work.
 */
import { V } from "../simd";

/** The length is a multiple of two vectors, whose sums do not wait for each other. */
function dot(a: usize, b: usize, bytes: usize): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  for (let at: usize = 0; at < bytes; at += 2 * V) {
    even = f64x2.add(even, f64x2.mul(v128.load(a + at), v128.load(b + at)));
    odd = f64x2.add(odd, f64x2.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
  }
  const sum = f64x2.add(even, odd);
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

function addProducts(into: usize, a: usize, b: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += V)
    v128.store(into + at, f64x2.add(v128.load(into + at), f64x2.mul(v128.load(a + at), v128.load(b + at))));
}

function subtract(from: usize, weight: f64, x: usize, bytes: usize): void {
  const factor = f64x2.splat(weight);
  for (let at: usize = 0; at < bytes; at += V)
    v128.store(from + at, f64x2.sub(v128.load(from + at), f64x2.mul(factor, v128.load(x + at))));
}

function scale(x: usize, weight: f64, bytes: usize): void {
  const factor = f64x2.splat(weight);
  for (let at: usize = 0; at < bytes; at += V) v128.store(x + at, f64x2.mul(factor, v128.load(x + at)));
}

/** Row r of column k is cell `columnStart` + r. */
function columnStart(k: i32, symmetric: bool): usize {
  return symmetric ? k : (k * (k + 3)) / 2;
}

/** In runs. Lanczos needs three vectors at a time, so they take turns. */
function vectorStart(k: i32, steps: i32, symmetric: bool): usize {
  return symmetric ? (k % 3) * (steps + 1) : (k * (k + 1)) / 2;
}

/** Step k, or false if the space is exhausted. `basis` starts with the unit start vector, and `pooled` with zeros. */
export function arnoldiOnStack(
  entries: usize,
  run: usize,
  k: i32,
  steps: i32,
  symmetric: bool,
  noise: f64,
  basis: usize,
  pooled: usize,
): bool {
  const x = basis + run * vectorStart(k, steps, symmetric);
  const next = basis + run * vectorStart(k + 1, steps, symmetric);
  memory.fill(next, 0, run * (k + 2));
  for (let column = 0; column <= k; column++) {
    for (let row = symmetric ? max(0, column - 1) : 0; row <= column + 1; row++)
      addProducts(next + run * row, entries + run * (columnStart(column, symmetric) + row), x + run * column, run);
  }
  const result = pooled + 8 * columnStart(k, symmetric);
  let removed: f64 = 0;
  // Newest first: its overlap is the large one, and taken last it would bring back what rounding left of the others.
  for (let j = k; j >= (symmetric ? max(0, k - 1) : 0); j--) {
    const old = basis + run * vectorStart(j, steps, symmetric);
    const overlap = dot(old, next, run * (j + 1));
    subtract(next, overlap, old, run * (j + 1));
    removed += overlap * overlap;
    if (!symmetric || j === k) store<f64>(result + 8 * j, overlap);
  }
  const left = dot(next, next, run * (k + 2));
  if (left <= noise * removed) return false;
  store<f64>(result + 8 * (k + 1), sqrt(left));
  scale(next, 1 / sqrt(left), run * (k + 2));
  return true;
}
