/** The laws of `math/random/entries.ts` that take a second word for each entry. */
import { exp, ordinaryLog } from "./online/functions";
import { mad, mul, splat, sub, V } from "./simd";
import { turnAtRandom, unitUniform } from "./variates";

/** The first code after those of `variates.ts`. Student's law is the next. */
export const SPARSE = 3;

let threshold: u32 = 0;
let scale: f32 = 0;
let inverseDegrees: f32 = 0;

export function setSparse(keptUpTo: u32, factor: f32): void {
  threshold = keptUpTo;
  scale = factor;
}

export function setStudent(degrees: f64): void {
  inverseDegrees = <f32>(1 / degrees);
  scale = <f32>(1 - 2 / degrees);
}

/** (eˣ − 1) / x for x ≥ 0. Below ½ the series is accurate to f32 rounding, and the closed form would cancel. */
function relativeGrowth(x: v128): v128 {
  let series = mad(splat(1.0 / 720), x, mad(splat(1.0 / 5040), x, splat(1.0 / 40320)));
  series = mad(splat(1.0 / 6), x, mad(splat(1.0 / 24), x, mad(splat(1.0 / 120), x, series)));
  series = mad(splat(1), x, mad(splat(0.5), x, series));
  return v128.bitselect(series, f32x4.div(sub(exp(x), splat(1)), x), f32x4.lt(x, splat(0.5)));
}

/** A squared radius and a word for each of up to 256 vectors. */
const POLAR: usize = memory.data(8192, 16);

/** `into` holds normals for the sparse law, and first words for Student's. */
export function toEntries(into: usize, seconds: usize, length: usize, variate: i32): void {
  if (variate === SPARSE) {
    for (let at: usize = 0; at < V * length; at += V) {
      const kept = i32x4.le_u(v128.load(seconds + at), i32x4.splat(threshold));
      v128.store(into + at, v128.and(mul(v128.load(into + at), splat(scale)), kept));
    }
    return;
  }
  for (let at: usize = 0; at < V * length; at += V) {
    const normal2 = mul(splat(-2), ordinaryLog(unitUniform(v128.load(into + at))));
    const growth = relativeGrowth(mul(normal2, splat(inverseDegrees)));
    v128.store(POLAR + 2 * at, mul(mul(splat(scale), normal2), growth));
    v128.store(POLAR + 2 * at, v128.load(seconds + at), 16);
  }
  turnAtRandom(POLAR, POLAR + 2 * V * length);
  for (let at: usize = 0; at < V * length; at += V) v128.store(into + at, v128.load(POLAR + 2 * at));
}
