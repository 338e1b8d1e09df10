/**
 * A table as the f32 kernels run it. They keep x, and z: the part of the next move that is already known.
 *
 *     move = k·(z + step·g)      x ← k·keep·x + move      z ← momentum·move + k·lag·g
 *
 * k is a power of two, picked for each instance to hold ‖x‖² near 2^50 and booked in an integer exponent, so a curve
 * never overflows or underflows. `keep` = 2^−shift does the same for a row with huge coefficients.
 */
import type { Table } from "../math/linear/table.js";

/** 32-bit words to a row: keep, step, momentum and lag as f32, shift as i32, and padding. */
export const ROW_WORDS = 8;
const LARGEST_PLAIN_COEFFICIENT = 16;
/** The rescaling comes a row late, and keeps up with an operator of this norm. A larger one counts as a larger step. */
const LARGEST_PLAIN_NORM = 64;

/**
 * One row more than the table has, since the last iterate is measured like the others.
 * @param largestEigenvalue Of the operator, where it may be far above 1.
 */
export function f32Rows({ on, step, momentum, lag }: Table, largestEigenvalue = 1): Uint8Array<ArrayBuffer> {
  const excess = Math.max(1, largestEigenvalue ** (on === "hamiltonian" ? 2 : 1) / LARGEST_PLAIN_NORM);
  const shifts = Array.from(step, (_, k) => {
    const largest = Math.max(excess * Math.abs(step[k]), Math.abs(momentum[k]), excess * Math.abs(lag[k]));
    return largest > LARGEST_PLAIN_COEFFICIENT ? Math.ceil(Math.log2(largest)) : 0;
  });
  const floats = new Float32Array(ROW_WORDS * (step.length + 1));
  const integers = new Int32Array(floats.buffer);
  for (const [k, shift] of shifts.entries()) {
    const keep = 2 ** -shift;
    const nextKeep = 2 ** -(shifts[k + 1] ?? 0);
    floats.set(
      [keep, -step[k] * keep, (momentum[k + 1] ?? 0) * nextKeep, (lag[k + 1] ?? 0) * nextKeep * keep],
      ROW_WORDS * k,
    );
    integers[ROW_WORDS * k + 4] = shift;
  }
  return new Uint8Array(floats.buffer);
}

/** tolerance² as mantissa · 2^exponent, which f32 could not hold in one piece. */
export function squaredTolerance(tolerance: number): { mantissa: number; exponent: number } {
  const octave = Math.floor(Math.log2(tolerance));
  return { mantissa: (tolerance / 2 ** octave) ** 2, exponent: 2 * octave };
}
