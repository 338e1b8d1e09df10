/** Writes the cells of four instances, or of one, as `../block.ts` lays them out. */
import { isSingle, MEASURED } from "./operators";
import { clamp, mul, powerOfTwo, splat, V } from "./simd";

export const NEVER: f32 = -1;

let cellStride: usize = 0;
let toleranceMantissa: f32 = 0;
let toleranceExponent = 0;

export function setCellStride(bytes: usize): void {
  cellStride = bytes;
}

export function setTolerance(mantissa: f32, exponent: i32): void {
  toleranceMantissa = mantissa;
  toleranceExponent = exponent;
}

// @inline
export function record(output: usize, cell: usize, values: v128, exponents: v128): void {
  const at = output + cellStride * cell;
  if (isSingle()) {
    v128.store32_lane(at, values, 0);
    v128.store32_lane(at + V, exponents, 0);
  } else {
    v128.store(at, values);
    v128.store(at + V, exponents);
  }
}

/** Records what was last measured, times 2^exponent / initial. Returns the first steps within the tolerance so far. */
// @inline
export function recordStep(output: usize, step: usize, initial: v128, exponent: v128, halted: v128): v128 {
  const zero = splat(0);
  const value = f32x4.div(f32x4.pmax(v128.load(MEASURED), zero), initial);
  record(output, 2 * step, value, exponent);
  record(output, 2 * step + 1, f32x4.div(f32x4.pmax(v128.load(MEASURED, 16), zero), initial), exponent);
  const octaves = clamp(i32x4.sub(i32x4.splat(toleranceExponent), exponent), -126, 125);
  const within = f32x4.le(value, mul(splat(toleranceMantissa), powerOfTwo(octaves)));
  return v128.bitselect(splat(<f32>step), halted, v128.and(within, f32x4.lt(halted, zero)));
}

/** For a kernel that runs one instance at a time, whatever the operator of `operators.ts`. */
export function recordOne(output: usize, cell: usize, value: f32, exponent: i32): void {
  store<f32>(output + cellStride * cell, value);
  store<i32>(output + cellStride * cell + V, exponent);
}

export function isWithinTolerance(dist2: f64, exponent: i32): bool {
  return NativeMath.scalbn(dist2, exponent - toleranceExponent) <= toleranceMantissa;
}

export function recordHalting(output: usize, steps: usize, halted: v128): void {
  record(output, 2 * (steps + 1), halted, splat(0));
}
