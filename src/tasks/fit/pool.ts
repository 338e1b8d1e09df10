/**
 * Pools instances into one. ‖P(A) e‖ for deg P ≤ T is ‖P(H) e₁‖, where H is A in its Krylov basis. So the matrix H of
 * many instances stacked gives their mean dist² under every method, and is no larger than that of one instance.
 */

import { bufferOf, type F64Kernels, f64Kernels } from "../../backends/cpu/f64/module.js";
import type { Pausable } from "../../base/pause.js";
import { columnStart } from "../../math/linear/krylov/arnoldi.js";
import { noiseIn } from "../../math/linear/krylov/exhaustion.js";
import type { Multiply } from "../../math/linear/space.js";

/** How the columns of `krylov.ts` are laid out. */
export interface Shape {
  steps: number;
  symmetric: boolean;
  cells: number;
}

/** Instances to pool: their columns one after the other, and the weight of each. */
export interface Stack {
  columns: Float32Array | Float64Array;
  weights: Float64Array;
}

export function stackOf(members: Float64Array[], weights: number[]): Stack {
  const columns = new Float64Array(members.length * members[0].length);
  for (const [index, member] of members.entries()) columns.set(member, index * member.length);
  return { columns, weights: Float64Array.from(weights) };
}

/** The kernel takes the instances in fours. The ones that fill up have no weight. */
const LANES = 4;
/** Taken while in use, since another fit may run during a pause. */
let spare: F64Kernels | undefined;

export function* pool({ columns, weights }: Stack, { steps, symmetric, cells }: Shape): Pausable<Float64Array> {
  const count = LANES * Math.ceil(weights.length / LANES);
  const [entriesAt, basisAt] = [cells, cells * (1 + count)];
  const end = basisAt + count * (symmetric ? 3 * (steps + 1) : cells + 1);
  const kernels = spare ?? f64Kernels();
  spare = undefined;
  const memory = new Float64Array(bufferOf(kernels, 8 * end)).fill(0, 0, basisAt + count);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  for (const [i, weight] of weights.entries()) {
    memory[basisAt + i] = Math.sqrt(weight / total);
    for (let cell = 0; cell < cells; cell++) memory[entriesAt + cell * count + i] = columns[i * cells + cell];
  }
  const noise = noiseIn("f64") ** 2;
  for (let k = 0; k < steps; k++) {
    if (!kernels.arnoldiOnStack(8 * entriesAt, 8 * count, k, steps, symmetric, noise, 8 * basisAt, 0)) break;
    yield;
  }
  spare = kernels;
  return memory.slice(0, cells);
}

/** Calls `use` with every entry that is stored. */
export function forEachEntry(
  columns: Float64Array,
  { steps, symmetric }: Shape,
  use: (row: number, column: number, entry: number) => void,
): void {
  for (let k = 0; k < steps; k++) {
    const [top, start] = [symmetric ? Math.max(0, k - 1) : 0, columnStart(k, symmetric)];
    for (let row = top; row <= k + 1; row++) use(row, k, columns[start + row]);
  }
}

/** The row past the last column counts as zero. */
export function multiplyBy(columns: Float64Array, shape: Shape): Multiply {
  return (x, into) => {
    into.fill(0);
    forEachEntry(columns, shape, (row, column, entry) => {
      into[row] += entry * x[column];
    });
  };
}
