/** The samplers of square matrices that are kept whole, with one instance across the lanes. */

import type { MatricesEnsemble, SquareEnsemble } from "../../math/linear/ensembles/ensemble.js";
import { STREAM } from "../../math/random/generator.js";
import { FORM, WORK } from "./kernels.js";
import { type Machine, VECTOR } from "./machine.js";
import { GAUSSIAN, type Sampler, selectEntries } from "./sampler.js";

/** Returns the address of the start. */
function setDense(machine: Machine, matrix: number, stride: number): number {
  const start = machine.vectors(stride + 4);
  machine.setOperator(FORM.dense, stride, matrix, start, machine.vectors(WORK * (stride + 1)), stride);
  return start;
}

export function square(machine: Machine, { size, radius, entries }: SquareEnsemble, seed: number): Sampler {
  const { kernels } = machine;
  const variate = selectEntries(machine, entries);
  const stride = Math.ceil(size / 4);
  const matrix = machine.vectors(4 * stride * stride + 4);
  const start = setDense(machine, matrix, stride);
  function sample(instance: number): void {
    kernels.selectInstances(seed, instance);
    for (let row = 0; row < size; row++)
      kernels.drawSingle(matrix + VECTOR * stride * row, STREAM.matrix, variate, row, size);
    kernels.shiftAndScale(matrix, size, stride, radius / Math.sqrt(size));
    kernels.drawSingle(start, STREAM.start, GAUSSIAN, 0, size);
  }
  return { single: true, sample };
}

export function matrices(machine: Machine, { size, first, ranks, values }: MatricesEnsemble, seed: number): Sampler {
  const { kernels } = machine;
  const side = 4 * Math.ceil(size / 4);
  const all = machine.allocate(4 * side * side * ranks.length);
  const padded = new Float32Array(machine.buffer, all, side * side * ranks.length);
  for (let row = 0; row < size * ranks.length; row++) {
    padded.set(values.subarray(row * size, (row + 1) * size), side * (side * Math.floor(row / size) + (row % size)));
  }
  const start = setDense(machine, all, side / 4);
  function sample(instance: number): void {
    const which = (instance - first) % ranks.length;
    kernels.selectMatrix(all + 4 * side * side * which, ranks[which]);
    kernels.selectInstances(seed, instance);
    kernels.drawSingle(start, STREAM.start, GAUSSIAN, 0, size);
    if (ranks[which] < size) new Float32Array(machine.buffer, start, size).fill(0, ranks[which]);
  }
  return { single: true, sample };
}
