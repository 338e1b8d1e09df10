/** Arithmetic on the states of the current operator, whatever its form. Only the part that the start has reached is touched. */
import { clearMeasured, evaluate, isSingle, length, pieceLength, reachedBy, start, stateBytes } from "./operators";
import { across, add, dot, flushed, mad, mul, SMALL, splat, V } from "./simd";

/** Below this a sum of squares has lost terms to underflow. */
export const NEGLIGIBLE: f32 = 1e-30;

let states: usize = 0;
let onHamiltonian = false;
let bytes: usize = 0;
let pieceBytes: usize = 0;
let count: usize = 0;

/** Lays the states out one after the other. The first is the start. */
export function openStates(address: usize, isHamiltonian: bool): void {
  states = address;
  onHamiltonian = isHamiltonian;
  bytes = stateBytes(onHamiltonian);
  pieceBytes = V * pieceLength();
  reachRow(0);
  memory.copy(emptyState(0), start, V * length);
}

export function state(index: usize): usize {
  return states + bytes * index;
}

/** A state must be emptied before its first use. */
export function emptyState(index: usize): usize {
  memory.fill(state(index), 0, bytes);
  return state(index);
}

/** Makes room for the product with a polynomial of this degree. */
export function reachRow(degree: usize): void {
  count = reachedBy(degree, onHamiltonian);
}

/** Writes the direction at x to g, and leaves the measures of x in `MEASURED`. */
export function apply(x: usize, g: usize): void {
  clearMeasured();
  evaluate(x, g, count, onHamiltonian);
}

export function inner(a: usize, b: usize): v128 {
  let sum = splat(0);
  for (let piece: usize = 0; piece < bytes; piece += pieceBytes) sum = add(sum, dot(a + piece, b + piece, count));
  return isSingle() ? across(sum) : sum;
}

/** x ← x + weight·y */
export function addScaled(x: usize, weight: v128, y: usize): void {
  for (let piece: usize = 0; piece < bytes; piece += pieceBytes) {
    for (let at = x + piece, from = y + piece, end = at + V * count; at < end; at += V, from += V) {
      v128.store(at, mad(v128.load(at), weight, v128.load(from)));
    }
  }
}

/** x ← weight·y */
export function setScaled(x: usize, weight: v128, y: usize): void {
  const small = v128.load32_splat(SMALL);
  for (let piece: usize = 0; piece < bytes; piece += pieceBytes) {
    for (let at = x + piece, from = y + piece, end = at + V * count; at < end; at += V, from += V) {
      v128.store(at, flushed(mul(weight, v128.load(from)), small));
    }
  }
}

/** 1/√squared in the lanes of the mask, and zero in the others. */
export function inverseRoot(squared: v128, mask: v128): v128 {
  return v128.and(f32x4.div(splat(1), f32x4.sqrt(squared)), mask);
}
