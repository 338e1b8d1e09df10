/** `characteristicOf` in `linear/tails/outlier.ts`, for one instance with the coefficients across the lanes. */
import { prepareChis, storeChi } from "../chi";
import { putInOrder, wordsSingle } from "../random";
import { mad, splat, sub, V } from "../simd";
import { GAUSSIAN, toVariates } from "../variates";

const MATRIX_STREAM = 0;
const CHI: usize = memory.data(16, 16);

/** Room for the coefficients, and for a vector that begins at the last of them. */
function polynomialBytes(terms: usize): usize {
  return V * (terms / 4 + 2);
}

export function characteristicBytes(dim: usize, terms: usize): usize {
  return (terms + 1) * polynomialBytes(terms) + V * (5 * dim + 8);
}

/** The coefficients end up at the start of `work`. */
export function findCharacteristic(
  dim: usize,
  first: usize,
  terms: usize,
  modulus: f32,
  shift: f32,
  work: usize,
): void {
  const bytes = polynomialBytes(terms);
  // A column waits in this ring until its row has come.
  const ring = work + bytes;
  const below = ring + bytes * terms;
  const drawn = below + V * dim;
  memory.fill(work, 0, bytes * (terms + 1));
  store<f32>(work, 1);
  prepareChis(drawn, dim);
  for (let i = first + 1; i < dim; i++) {
    storeChi(CHI, drawn, <i32>i, 0, <f64>(dim - i));
    store<f32>(below + 4 * i, load<f32>(CHI) / modulus);
  }
  for (let i = first; i < dim; i++) {
    const width = min(terms, dim - i);
    const count = ((i & 3) + width + 15) / 16;
    wordsSingle(drawn, MATRIX_STREAM, <i32>i, <i32>i / 4, count);
    toVariates(drawn, 4 * count, GAUSSIAN);
    putInOrder(drawn, count);
    const row = drawn + 4 * (i & 3);
    store<f32>(row, load<f32>(row) + shift);
    let factor: f32 = 1 / modulus;
    // A fainter factor adds nothing, and would make subnormals.
    for (let gap: usize = 0, slot = i % terms; gap < width && factor > 1e-7; gap++) {
      const weight = splat(factor * load<f32>(row + 4 * gap));
      const end = work + 4 * min(terms - gap, i - first + 1);
      for (let at = work, into = ring + bytes * slot + 4 * (gap + 1); at < end; at += V, into += V) {
        v128.store(into, mad(v128.load(into), weight, v128.load(at)));
      }
      factor *= load<f32>(below + 4 * (i + gap + 1));
      slot = slot + 1 === terms ? 0 : slot + 1;
    }
    for (let at = work, own = ring + bytes * (i % terms); at < ring; at += V, own += V) {
      v128.store(at, sub(v128.load(at), v128.load(own)));
      v128.store(own, splat(0));
    }
  }
}
