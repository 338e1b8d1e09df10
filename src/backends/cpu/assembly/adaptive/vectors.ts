/** Vectors of f64 that belong to one instance. Their lengths are in bytes, and are whole blocks. */
import { add, mad, mul, V } from "../simd";

/** Four entries. */
export const BLOCK: usize = 32;

export function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

export function dot(a: usize, b: usize, bytes: usize): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  for (let at: usize = 0; at < bytes; at += BLOCK) {
    even = mad<f64>(even, v128.load(a + at), v128.load(b + at));
    odd = mad<f64>(odd, v128.load(a + at, 16), v128.load(b + at, 16));
  }
  return total(add<f64>(even, odd));
}

/** x ← x + weight·y */
export function addScaled(x: usize, weight: f64, y: usize, bytes: usize): void {
  const factor = f64x2.splat(weight);
  for (let at: usize = 0; at < bytes; at += BLOCK) {
    v128.store(x + at, mad<f64>(v128.load(x + at), factor, v128.load(y + at)));
    v128.store(x + at, mad<f64>(v128.load(x + at, 16), factor, v128.load(y + at, 16)), 16);
  }
}

/** x ← x + weight·p and y ← y + weight·q. Returns y · w, with y as it has become, since that saves a pass. */
export function addBoth(x: usize, y: usize, weight: f64, p: usize, q: usize, w: usize, bytes: usize): f64 {
  const factor = f64x2.splat(weight);
  let even = f64x2.splat(0);
  let odd = even;
  for (let at: usize = 0; at < bytes; at += BLOCK) {
    const first = mad<f64>(v128.load(y + at), factor, v128.load(q + at));
    const second = mad<f64>(v128.load(y + at, 16), factor, v128.load(q + at, 16));
    v128.store(y + at, first);
    v128.store(y + at, second, 16);
    v128.store(x + at, mad<f64>(v128.load(x + at), factor, v128.load(p + at)));
    v128.store(x + at, mad<f64>(v128.load(x + at, 16), factor, v128.load(p + at, 16)), 16);
    even = mad<f64>(even, first, v128.load(w + at));
    odd = mad<f64>(odd, second, v128.load(w + at, 16));
  }
  return total(add<f64>(even, odd));
}

export function scale(x: usize, weight: f64, bytes: usize): void {
  const factor = f64x2.splat(weight);
  for (let at = x; at < x + bytes; at += BLOCK) {
    v128.store(at, mul<f64>(factor, v128.load(at)));
    v128.store(at, mul<f64>(factor, v128.load(at, 16)), 16);
  }
}

/** ⌊log₂|value|⌋, or 0 for zero. */
export function octaveOf(value: f64): i32 {
  return value === 0 ? 0 : <i32>((reinterpret<u64>(value) >> 52) & 0x7ff) - 1023;
}

export function powerOfTwo(exponent: i32): f64 {
  return reinterpret<f64>((<u64>(max(exponent, -1022) + 1023)) << 52);
}

/** The power of two that brings the largest entry near 1. */
export function levelling(x: usize, bytes: usize): f64 {
  let largest: f64 = 0;
  for (let at = x; at < x + bytes; at += 8) largest = max(largest, abs(load<f64>(at)));
  return powerOfTwo(-octaveOf(largest));
}

/** Writes `weight` times pairs of f32, which lie `stride` bytes apart, as consecutive f64. */
export function widen(into: usize, from: usize, pairs: usize, stride: usize, weight: f64): void {
  const factor = f64x2.splat(weight);
  for (let pair: usize = 0; pair < pairs; pair++)
    v128.store(into + V * pair, mul<f64>(factor, f64x2.promote_low_f32x4(v128.load64_zero(from + stride * pair))));
}
