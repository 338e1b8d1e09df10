/**
 * One row of a table, on one piece of the state; `../../f32-table.ts` has the formulas. A row with no lag stores the move itself
 * as z, and leaves its momentum for the next row to apply. So `carry` is k times what the row before has left.
 */
import { BANDED, data, form, measure, SYMMETRIC, TRIDIAGONAL } from "./operators";
import { add, mad, mul, SMALL, splat, sub, V } from "./simd";

/** The places of a row's coefficients. */
const KEEP: usize = 0;
const STEP: usize = 4;
const MOMENTUM: usize = 8;
const LAG: usize = 12;

function coefficient(row: usize, place: usize): v128 {
  return v128.load32_splat(row + place);
}

function hasLag(row: usize): bool {
  return load<f32>(row + LAG) !== 0;
}

/** The factor that z still lacks after this row. */
export function leftBy(row: usize): v128 {
  return hasLag(row) ? splat(1) : coefficient(row, MOMENTUM);
}

/** As `flushed` would leave it, in one instruction less. */
function flushedMove(z: v128, carry: v128, direction: v128, step: v128, small: v128): v128 {
  return sub(mad(mad(small, carry, z), step, direction), small);
}

export function move(x: usize, z: usize, g: usize, count: usize, row: usize, k: v128, carry: v128): void {
  const keep = mul(k, coefficient(row, KEEP));
  const step = mul(k, coefficient(row, STEP));
  const momentum = hasLag(row) ? coefficient(row, MOMENTUM) : splat(1);
  const lag = mul(k, coefficient(row, LAG));
  const small = v128.load32_splat(SMALL);
  for (let at: usize = 0; at < V * count; at += V) {
    const direction = v128.load(g + at);
    const moved = flushedMove(v128.load(z + at), carry, direction, step, small);
    v128.store(x + at, mad(moved, keep, v128.load(x + at)));
    v128.store(z + at, mad(mul(lag, direction), momentum, moved));
  }
}

/** The hot loop of a game and of least squares: multiplies, measures and moves in one pass. The flags only leave out ones and zeros. */
// @inline
function sweep(
  x: usize,
  z: usize,
  count: usize,
  row: usize,
  k: v128,
  carry: v128,
  kind: i32,
  lags: bool,
  scales: bool,
): void {
  const isBanded = kind === BANDED;
  const linkBytes: usize = isBanded ? 3 * V : 2 * V;
  const keep = mul(k, coefficient(row, KEEP));
  const step = mul(k, coefficient(row, STEP));
  const momentum = coefficient(row, MOMENTUM);
  const lag = mul(k, coefficient(row, LAG));
  const small = v128.load32_splat(SMALL);
  let dist2 = splat(0);
  let residual2 = dist2;
  let fromBefore = dist2;
  let fromTwoBefore = dist2;
  let here = v128.load(x);
  for (let link = data; ; x += 4 * V, z += 4 * V, link += 4 * linkBytes, count -= 4) {
    // @unroll
    for (let i: usize = 0; i < 4; i++) {
      const next = v128.load(x + V * (i + 1));
      const first = v128.load(link + (linkBytes * i + V));
      let direction = mad(mad(fromBefore, v128.load(link + linkBytes * i), here), first, next);
      fromBefore = isBanded ? mad(fromTwoBefore, first, here) : mul(first, here);
      if (isBanded) {
        const second = v128.load(link + (linkBytes * i + 2 * V));
        direction = mad(direction, second, v128.load(x + V * (i + 2)));
        fromTwoBefore = mul(second, here);
      }
      dist2 = mad(dist2, here, here);
      residual2 = mad(residual2, kind === SYMMETRIC ? direction : here, direction);
      const moved = flushedMove(v128.load(z + V * i), carry, direction, step, small);
      v128.store(x + V * i, scales ? mad(moved, keep, here) : add(moved, here));
      v128.store(z + V * i, lags ? mad(mul(lag, direction), momentum, moved) : moved);
      here = next;
      if (count === i + 1) {
        measure(dist2, residual2);
        return;
      }
    }
  }
}

// @inline
function cheapestSweep(x: usize, z: usize, count: usize, row: usize, k: v128, carry: v128, kind: i32): void {
  const scales = load<f32>(row + KEEP) !== 1 || v128.any_true(f32x4.ne(k, splat(1)));
  if (hasLag(row) && scales) sweep(x, z, count, row, k, carry, kind, true, true);
  else if (hasLag(row)) sweep(x, z, count, row, k, carry, kind, true, false);
  else if (scales) sweep(x, z, count, row, k, carry, kind, false, true);
  else sweep(x, z, count, row, k, carry, kind, false, false);
}

export function moveOnBands(x: usize, z: usize, count: usize, row: usize, k: v128, carry: v128): void {
  if (form === BANDED) cheapestSweep(x, z, count, row, k, carry, BANDED);
  else if (form === SYMMETRIC) cheapestSweep(x, z, count, row, k, carry, SYMMETRIC);
  else cheapestSweep(x, z, count, row, k, carry, TRIDIAGONAL);
}
