/** One row of a table, on one piece of the state; `../../f32-table.ts` has the formulas. */
import { BANDED, data, form, measure, SYMMETRIC, TRIDIAGONAL } from "./operators";
import { add, flushed, mad, mul, SMALL, splat, V } from "./simd";

export function move(x: usize, z: usize, g: usize, count: usize, row: usize, k: v128): void {
  const keep = mul(k, v128.load32_splat(row));
  const step = mul(k, v128.load32_splat(row, 4));
  const momentum = v128.load32_splat(row, 8);
  const lag = mul(k, v128.load32_splat(row, 12));
  const small = v128.load32_splat(SMALL);
  for (let at: usize = 0; at < V * count; at += V) {
    const direction = v128.load(g + at);
    const moved = flushed(mad(mul(k, v128.load(z + at)), step, direction), small);
    v128.store(x + at, mad(moved, keep, v128.load(x + at)));
    v128.store(z + at, mad(mul(momentum, moved), lag, direction));
  }
}

/** The hot loop of a game and of least squares: multiplies, measures and moves in one pass. The flags only leave out ones and zeros. */
// @inline
function sweep(x: usize, z: usize, count: usize, row: usize, k: v128, kind: i32, lags: bool, scales: bool): void {
  const isBanded = kind === BANDED;
  const keep = mul(k, v128.load32_splat(row));
  const step = mul(k, v128.load32_splat(row, 4));
  const momentum = v128.load32_splat(row, 8);
  const lag = mul(k, v128.load32_splat(row, 12));
  const small = v128.load32_splat(SMALL);
  let dist2 = splat(0);
  let residual2 = dist2;
  let fromBefore = dist2;
  let fromTwoBefore = dist2;
  const end = x + V * count;
  for (let at = x, ahead = z, link = data; at < end; at += V, ahead += V, link += isBanded ? 3 * V : 2 * V) {
    const here = v128.load(at);
    const first = v128.load(link, 16);
    let direction = mad(mad(fromBefore, v128.load(link), here), first, v128.load(at, 16));
    fromBefore = mul(first, here);
    if (isBanded) {
      const second = v128.load(link, 32);
      direction = mad(direction, second, v128.load(at, 32));
      fromBefore = add(fromBefore, fromTwoBefore);
      fromTwoBefore = mul(second, here);
    }
    dist2 = mad(dist2, here, here);
    residual2 = mad(residual2, kind === SYMMETRIC ? direction : here, direction);
    const moved = flushed(mad(scales ? mul(k, v128.load(ahead)) : v128.load(ahead), step, direction), small);
    v128.store(at, add(moved, scales ? mul(keep, here) : here));
    v128.store(ahead, lags ? mad(mul(momentum, moved), lag, direction) : mul(momentum, moved));
  }
  measure(dist2, residual2);
}

// @inline
function cheapestSweep(x: usize, z: usize, count: usize, row: usize, k: v128, kind: i32): void {
  if (load<f32>(row) !== 1 || v128.any_true(f32x4.ne(k, splat(1)))) sweep(x, z, count, row, k, kind, true, true);
  else if (load<f32>(row, 12) !== 0) sweep(x, z, count, row, k, kind, true, false);
  else sweep(x, z, count, row, k, kind, false, false);
}

export function moveOnBands(x: usize, z: usize, count: usize, row: usize, k: v128): void {
  if (form === BANDED) cheapestSweep(x, z, count, row, k, BANDED);
  else if (form === SYMMETRIC) cheapestSweep(x, z, count, row, k, SYMMETRIC);
  else cheapestSweep(x, z, count, row, k, TRIDIAGONAL);
}
