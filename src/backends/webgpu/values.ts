/** The buffer of values that a program fills, and what may be made of it. */
import type { Range } from "../../math/job.js";
import type { Batch } from "./batch.js";
import { gpuError } from "./errors.js";

/** An f32 and an i32 exponent. */
export const VALUE_BYTES = 8;

/** Makes one answer of a range's batches. */
export interface Collector<T> {
  /** `values` is indexed by cell, then by instance of the part. It ends with a `read`. */
  add(values: GPUBuffer, part: Range): Promise<void>;
  finish(): Promise<T>;
}

/** @param fitting The most instances that a batch may have. It falls when memory runs out. */
export type OpenCollector<T> = (batch: Batch, cells: number, range: Range, fitting: number) => Collector<T>;

/** The values themselves, instance by instance. */
export async function readValues(batch: Batch, values: GPUBuffer, cells: number, range: Range): Promise<Float32Array> {
  const bytes = await batch.read(values);
  const [floats, integers] = [new Float32Array(bytes), new Int32Array(bytes)];
  const plain = new Float32Array(cells * range.count);
  for (let cell = 0, at = 0; cell < cells; cell++) {
    for (let instance = 0; instance < range.count; instance++, at += 2) {
      if (!Number.isFinite(floats[at])) throw overflowIn(range);
      plain[instance * cells + cell] = integers[at + 1] === 0 ? floats[at] : floats[at] * 2 ** integers[at + 1];
    }
  }
  return plain;
}

export const collectValues: OpenCollector<Float32Array> = (batch, cells, { first, count }) => {
  const all = new Float32Array(cells * count);
  return {
    add: async (values, part) => all.set(await readValues(batch, values, cells, part), cells * (part.first - first)),
    finish: async () => all,
  };
};

export function overflowIn({ first, count }: Range): Error {
  return gpuError(
    `a value left the range of f32 in instances ${first} to ${first + count - 1}; try backend "reference"`,
  );
}
