/** Lanczos on a long tridiagonal from a start that is spread over all of it. Step t reaches t links of the tridiagonal that it makes. */
import { dot, mad, mul, splat, sub, V } from "../simd";

/** `work` has room for two vectors of `length` + 1. */
export function shorten(
  long: usize,
  start: usize,
  length: usize,
  short: usize,
  shortStart: usize,
  links: usize,
  work: usize,
): void {
  const bytes = V * length;
  const zero = splat(0);
  // Neither vector is normalised: `scale` and `scaleBefore` would do that.
  let current = work;
  let before = work + bytes + V;
  memory.fill(work, 0, 2 * (bytes + V));
  memory.copy(current, start, bytes);
  let norm = f32x4.sqrt(dot(current, current, length));
  v128.store(shortStart, norm);
  let scaleBefore = zero;
  for (let into = short; into < short + 2 * V * links; into += 2 * V) {
    const scale = v128.and(f32x4.div(splat(1), norm), f32x4.gt(norm, zero));
    const back = mul(norm, scaleBefore);
    let sum = zero;
    let fromBefore = zero;
    for (let at = current, next = before, link = long; at < current + bytes; at += V, next += V, link += 2 * V) {
      const here = v128.load(at);
      const coupling = v128.load(link, 16);
      const product = mad(mad(fromBefore, v128.load(link), here), coupling, v128.load(at, 16));
      const image = sub(mul(scale, product), mul(back, v128.load(next)));
      fromBefore = mul(coupling, here);
      v128.store(next, image);
      sum = mad(sum, here, image);
    }
    const diagonal = mul(scale, sum);
    const along = mul(diagonal, scale);
    sum = zero;
    for (let at = current, next = before; at < current + bytes; at += V, next += V) {
      const rest = sub(v128.load(next), mul(along, v128.load(at)));
      v128.store(next, rest);
      sum = mad(sum, rest, rest);
    }
    norm = f32x4.sqrt(sum);
    v128.store(into, diagonal);
    v128.store(into, norm, 16);
    const next = before;
    before = current;
    current = next;
    scaleBefore = scale;
  }
}
