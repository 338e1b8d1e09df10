/**
 * χ variates by the gamma method of Marsaglia and Tsang (2000). The kernels mirror this file. An attempt fails less than
 * once in twenty, and back ends disagree on one only where it is within f32 rounding of failing.
 */
import { type Draws, STREAM, unitUniform } from "./generator.js";

/** Below this |y|, the series is accurate to f32 rounding, and the closed form would cancel. */
const SERIES_UNTIL = 0.25;

/** 3·log(1 + y) − 3y + 3y²/2 − y³: the terms of the logarithm from the fourth on. */
function logRemainder(y: number): number {
  if (Math.abs(y) >= SERIES_UNTIL) return 3 * Math.log1p(y) - y * (3 - y * (1.5 - y));
  let sum = 0;
  for (let power = 30; power >= 4; power--) sum = 3 / power - y * sum;
  return -(y ** 4) * sum;
}

/** One block of the generator serves an attempt at both slots of an index. */
export function chi(draws: Draws, index: number, slot: 0 | 1, degrees: number): number {
  const d = degrees / 2 - 1 / 3;
  for (let attempt = 0; ; attempt++) {
    const normal = draws.block(STREAM.chi, attempt, index)[slot];
    if (degrees === 1) return Math.abs(normal);
    const y = normal / Math.sqrt(9 * d);
    const uniform = unitUniform(draws.words(STREAM.chi, attempt, index)[2 + slot]);
    if (y > -1 && Math.log(uniform) < d * logRemainder(y)) return Math.sqrt(2 * d * (1 + y) ** 3);
  }
}
