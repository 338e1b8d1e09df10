/**
 * Lanczos on a `BANDED` matrix, with its two start vectors as one. The tridiagonal it makes has the same errors, and step t
 * reaches t of its links, against 4t rows of the bands.
 */
import { add, mad, mul, splat, sub, V } from "./simd";

/** next ← scale·G·current − back·next, for both halves. Returns current · next. */
function multiply<T>(
  bands: usize,
  current: usize,
  next: usize,
  half: usize,
  rows: usize,
  scale: v128,
  back: v128,
): v128 {
  let sum = splat(0);
  for (let from: usize = 0; from <= half; from += half) {
    let fromBefore = splat(0);
    let fromTwoBefore = fromBefore;
    const end = bands + 3 * V * rows;
    for (let row = bands, at = current + from, into = next + from; row < end; row += 3 * V, at += V, into += V) {
      const here = v128.load(at);
      const first = v128.load(row, 16);
      const second = v128.load(row, 32);
      const beyond = mad<T>(mul<T>(first, v128.load(at, 16)), second, v128.load(at, 32));
      const image = sub<T>(
        mul<T>(scale, add<T>(mad<T>(fromBefore, v128.load(row), here), beyond)),
        mul<T>(back, v128.load(into)),
      );
      fromBefore = mad<T>(fromTwoBefore, first, here);
      fromTwoBefore = mul<T>(second, here);
      v128.store(into, image);
      sum = mad<T>(sum, here, image);
    }
  }
  return sum;
}

/** next ← next − weight·current. Returns its length. */
function subtract<T>(current: usize, next: usize, half: usize, rows: usize, weight: v128): v128 {
  let upper = splat(0);
  let lower = upper;
  for (let at = current, into = next, end = current + V * rows; at < end; at += V, into += V) {
    const x = sub<T>(v128.load(into), mul<T>(weight, v128.load(at)));
    const y = sub<T>(v128.load(into + half), mul<T>(weight, v128.load(at + half)));
    v128.store(into, x);
    v128.store(into + half, y);
    upper = mad<T>(upper, x, x);
    lower = mad<T>(lower, y, y);
  }
  return v128.sqrt<T>(add<T>(upper, lower));
}

function lanczos<T>(bands: usize, start: usize, size: usize, tridiagonal: usize, links: usize, work: usize): void {
  const half = V * (size + 2);
  const zero = splat(0);
  // Neither vector is normalised: `scale` and `scaleBefore` would do that.
  let current = work;
  let before = work + 2 * half;
  memory.copy(current, start, 2 * half);
  memory.fill(before, 0, 2 * half);
  let norm = subtract<T>(before, current, half, 2, zero);
  let scaleBefore = zero;
  for (let link: usize = 0; link < links; link++) {
    const rows = min(size, 2 * link + 4);
    // Where the space runs out exactly, the rest of the tridiagonal is zero.
    const scale = v128.and(v128.div<T>(v128.splat<T>(1), norm), v128.gt<T>(norm, zero));
    const diagonal = mul<T>(scale, multiply<T>(bands, current, before, half, rows, scale, mul<T>(norm, scaleBefore)));
    norm = subtract<T>(current, before, half, rows, mul<T>(diagonal, scale));
    v128.store(tridiagonal + 2 * V * link, diagonal);
    v128.store(tridiagonal + 2 * V * link, norm, 16);
    const next = before;
    before = current;
    current = next;
    scaleBefore = scale;
  }
}

export function unband(
  bands: usize,
  start: usize,
  size: usize,
  tridiagonal: usize,
  links: usize,
  work: usize,
  inF64: bool,
): void {
  if (inF64) lanczos<f64>(bands, start, size, tridiagonal, links, work);
  else lanczos<f32>(bands, start, size, tridiagonal, links, work);
}
