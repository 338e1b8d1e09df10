/**
 * Lanczos on a matrix with three or five bands. The tridiagonal that it makes has the same errors, and step t reaches only t
 * of its links. Each link takes one pass, and the vectors are not normalised, which saves a product for each entry.
 */
import { add, mad, msub, mul, splat, V } from "./simd";

/** A vector is brought back to this length once its square has left the range below. */
const LENGTH: f32 = 1024;
const LEAST: f32 = 1.0 / 1024;
const MOST: f32 = <f32>(2.0 ** 40);

/** Of the newest vector v: v·v, then v·Gv. */
const SUMS: usize = memory.data(32, 16);

/** An entry of the next vector, which takes the place of the older one. */
// @inline
function recur<T>(
  image: usize,
  current: usize,
  older: usize,
  scale: v128,
  along: v128,
  back: v128,
  scales: bool,
): v128 {
  const scaled = scales ? mul<T>(scale, v128.load(image)) : v128.load(image);
  const entry = msub<T>(msub<T>(scaled, back, v128.load(older)), along, v128.load(current));
  v128.store(older, entry);
  return entry;
}

/** older ← scale·image − along·current − back·older, and image ← G·older, two rows behind. Adds to `SUMS`. */
// @inline
function pass<T>(
  matrix: usize,
  rows: usize,
  image: usize,
  current: usize,
  older: usize,
  scale: v128,
  along: v128,
  back: v128,
  isBanded: bool,
  scales: bool,
): void {
  const rowBytes = isBanded ? 3 * V : 2 * V;
  let squares = splat(0);
  let quadratic = squares;
  let fromBefore = squares;
  let fromTwoBefore = squares;
  let here = recur<T>(image, current, older, scale, along, back, scales);
  let next = recur<T>(image + V, current + V, older + V, scale, along, back, scales);
  for (; ; matrix += 4 * rowBytes, image += 4 * V, current += 4 * V, older += 4 * V, rows -= 4) {
    // @unroll
    for (let i: usize = 0; i < 4; i++) {
      const ahead = V * (i + 2);
      const afterNext = recur<T>(image + ahead, current + ahead, older + ahead, scale, along, back, scales);
      const first = v128.load(matrix + (rowBytes * i + V));
      let sum = mad<T>(mad<T>(fromBefore, v128.load(matrix + rowBytes * i), here), first, next);
      fromBefore = isBanded ? mad<T>(fromTwoBefore, first, here) : mul<T>(first, here);
      if (isBanded) {
        const second = v128.load(matrix + (rowBytes * i + 2 * V));
        sum = mad<T>(sum, second, afterNext);
        fromTwoBefore = mul<T>(second, here);
      }
      v128.store(image + V * i, sum);
      squares = mad<T>(squares, here, here);
      quadratic = mad<T>(quadratic, here, sum);
      here = next;
      next = afterNext;
      if (rows === i + 1) {
        v128.store(SUMS, add<T>(v128.load(SUMS), squares));
        v128.store(SUMS, add<T>(v128.load(SUMS, 16), quadratic), 16);
        return;
      }
    }
  }
}

/** `work` begins with the start, whose pieces end in two zeros, and has room for two more like it. Gives the start's squared length. */
// @inline
function lanczos<T>(matrix: usize, size: usize, into: usize, links: usize, work: usize, isBanded: bool): v128 {
  const pieceBytes = V * (size + 2);
  const bytes: usize = isBanded ? 2 * pieceBytes : pieceBytes;
  const zero = splat(0);
  const one = v128.splat<T>(1);
  let current = work + bytes;
  let older = current + bytes;
  memory.fill(current, 0, 2 * bytes);
  let scale = one;
  let along = zero;
  let back = zero;
  // What the squared length would be after a coupling of 1.
  let expected = zero;
  let initial = zero;
  for (let link: usize = 0; link < links; link++) {
    const rows = isBanded ? min(size, 2 * link + 4) : size;
    const scales = v128.any_true(v128.ne<T>(scale, one));
    v128.store(SUMS, zero);
    v128.store(SUMS, zero, 16);
    for (let at: usize = 0; at < bytes; at += pieceBytes) {
      if (scales) pass<T>(matrix, rows, work + at, current + at, older + at, scale, along, back, isBanded, true);
      else pass<T>(matrix, rows, work + at, current + at, older + at, scale, along, back, isBanded, false);
    }
    const squares = v128.load(SUMS);
    // Where the space runs out exactly, the rest of the tridiagonal is zero.
    const isLeft = v128.gt<T>(squares, zero);
    const diagonal = v128.and(v128.div<T>(v128.load(SUMS, 16), squares), isLeft);
    const coupling2 = v128.and(v128.div<T>(squares, expected), v128.gt<T>(expected, zero));
    v128.store(into + 2 * V * link, diagonal);
    if (link > 0) v128.store(into + 2 * V * link - V, v128.sqrt<T>(coupling2));
    else initial = squares;

    along = diagonal;
    back = mul<T>(coupling2, scale);
    expected = squares;
    scale = one;
    const strays = v128.or(v128.lt<T>(squares, v128.splat<T>(LEAST)), v128.gt<T>(squares, v128.splat<T>(MOST)));
    if (v128.any_true(strays)) {
      const wanted = v128.and(v128.div<T>(v128.splat<T>(LENGTH), v128.sqrt<T>(squares)), isLeft);
      scale = v128.bitselect(wanted, one, strays);
      along = mul<T>(along, scale);
      back = mul<T>(back, scale);
      expected = mul<T>(mul<T>(squares, scale), scale);
    }
    const newest = older;
    older = current;
    current = newest;
  }
  return initial;
}

/** For a `BANDED` matrix, with its two start vectors as one. Step t would reach 4t rows of that. */
export function unband(
  bands: usize,
  start: usize,
  size: usize,
  into: usize,
  links: usize,
  work: usize,
  inF64: bool,
): void {
  memory.copy(work, start, 2 * V * (size + 2));
  if (inF64) lanczos<f64>(bands, size, into, links, work, true);
  else lanczos<f32>(bands, size, into, links, work, true);
}

/** For a long tridiagonal, with a start that is spread over all of it. */
export function shorten(
  long: usize,
  start: usize,
  length: usize,
  short: usize,
  shortStart: usize,
  links: usize,
  work: usize,
): void {
  memory.copy(work, start, V * length);
  memory.fill(work + V * length, 0, 2 * V);
  v128.store(shortStart, f32x4.sqrt(lanczos<f32>(long, length, short, links, work, false)));
}
