/** Products with four rows of a dense f64 matrix, `stride` bytes apart. Only their bytes from `left` to `right` are read. */
import { mad, V } from "../simd";
import { total } from "./vectors";

/** Writes the four rows times x. */
// @inline
export function multiplyRows(rows: usize, stride: usize, left: usize, right: usize, x: usize, into: usize): void {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (let at = x + left, row = rows + left; at < x + right; at += V, row += V) {
    const entry = v128.load(at);
    s0 = mad<f64>(s0, entry, v128.load(row));
    s1 = mad<f64>(s1, entry, v128.load(row + stride));
    s2 = mad<f64>(s2, entry, v128.load(row + 2 * stride));
    s3 = mad<f64>(s3, entry, v128.load(row + 3 * stride));
  }
  store<f64>(into, total(s0));
  store<f64>(into, total(s1), 8);
  store<f64>(into, total(s2), 16);
  store<f64>(into, total(s3), 24);
}

/** Adds the rows, each times its one of the four weights. */
// @inline
export function addRows(rows: usize, stride: usize, left: usize, right: usize, weights: usize, into: usize): void {
  const w0 = v128.load64_splat(weights);
  const w1 = v128.load64_splat(weights, 8);
  const w2 = v128.load64_splat(weights, 16);
  const w3 = v128.load64_splat(weights, 24);
  for (let at = into + left, row = rows + left; at < into + right; at += V, row += V) {
    const sum = mad<f64>(mad<f64>(v128.load(at), w0, v128.load(row)), w1, v128.load(row + stride));
    v128.store(at, mad<f64>(mad<f64>(sum, w2, v128.load(row + 2 * stride)), w3, v128.load(row + 3 * stride)));
  }
}
