/** The cells of comparisons, as `logRatio` in `math/statistics/wide.ts` has them. */
import { ordinaryLog } from "./online/functions";
import { mad, mul, powerOfTwo, splat, V } from "./simd";

const OCTAVES = 4096;

/** ⌊log₂⌋ of a group's values. Zero gets less than −OCTAVES. */
function octaveOf(group: usize): v128 {
  const biased = i32x4.shr_u(f32x4.abs(v128.load(group)), 23);
  const octave = i32x4.add(i32x4.sub(biased, i32x4.splat(127)), v128.load(group, 16));
  return v128.bitselect(i32x4.splat(-OCTAVES - 1), octave, i32x4.eq(biased, i32x4.splat(0)));
}

/** In [1, 2). */
function fractionOf(group: usize, octave: v128): v128 {
  const inRange = i32x4.ge_s(octave, i32x4.splat(-OCTAVES));
  return v128.or(v128.and(v128.and(v128.load(group), i32x4.splat(0x7fffff)), inRange), splat(1));
}

export function fillPair(a: usize, b: usize, into: usize, groups: usize): void {
  const least = i32x4.splat(-OCTAVES);
  for (let at: usize = 0; at < 2 * V * groups; at += 2 * V) {
    const octaveA = octaveOf(a + at);
    const octaveB = octaveOf(b + at);
    const apart = i32x4.sub(i32x4.max_s(octaveA, least), i32x4.max_s(octaveB, least));
    // Close values are divided whole, so that no cancellation can name the wrong winner.
    const near = v128.and(apart, i32x4.le_s(i32x4.abs(apart), i32x4.splat(1)));
    const ratio = f32x4.div(mul(fractionOf(a + at, octaveA), powerOfTwo(near)), fractionOf(b + at, octaveB));
    const whole = f32x4.convert_i32x4_s(i32x4.sub(apart, near));
    v128.store(into + at, mad(whole, ordinaryLog(ratio), splat(<f32>Math.LOG2E)));
    v128.store(into + at, i32x4.splat(0), 16);
  }
}
