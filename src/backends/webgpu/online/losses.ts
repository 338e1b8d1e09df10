/** Losses as the kernels read them, in f32: a formula's numbers and columns, and then the rows, one after another. */
import type { Losses } from "../../../math/online/job.js";
import { gpuError } from "../errors.js";
import { numbersOf } from "./formula.js";

function layoutOf(losses: Losses, count: number): { fixed: number; width: number; rows: number } {
  if (losses.kind === "table") return { fixed: 0, width: count, rows: losses.values.length / count };
  const fixed = numbersOf(losses).length + losses.columns.length * count;
  return { fixed, width: losses.rows.length, rows: losses.rows[0]?.length ?? 0 };
}

/** How many rows a buffer has room for. Fewer than `needed` is an error. */
export function rowsToBuffer(losses: Losses, count: number, bufferBytes: number, needed: number): number {
  const { fixed, width } = layoutOf(losses, count);
  const spare = bufferBytes / 4 - fixed;
  if (spare >= needed * width) return width > 0 ? Math.floor(spare / width) : Number.POSITIVE_INFINITY;
  throw gpuError(
    `these losses need a buffer of ${4 * (fixed + needed * width)} bytes, and the device allows ${bufferBytes}; ` +
      `use a smaller grid, a shorter formula or backend "cpu"`,
  );
}

/** With the rows from `begin` up to `end`, or as many of them as there are. */
export function packLosses(losses: Losses, count: number, begin: number, end: number): Float32Array<ArrayBuffer> {
  if (losses.kind === "table") return new Float32Array(losses.values.subarray(begin * count, end * count));
  const { fixed, width, rows } = layoutOf(losses, count);
  const length = Math.max(0, Math.min(end, rows) - begin);
  // A buffer cannot be empty.
  const packed = new Float32Array(Math.max(1, fixed + length * width));
  const numbers = numbersOf(losses);
  packed.set(numbers);
  for (const [index, column] of losses.columns.entries()) packed.set(column, numbers.length + index * count);
  for (const [index, values] of losses.rows.entries()) {
    for (let row = 0; row < length; row++) packed[fixed + row * width + index] = values[begin + row];
  }
  return packed;
}
