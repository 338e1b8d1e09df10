/** Holds the values of a few thousand instances, and bins them cell by cell, so that one histogram is in cache at a time. */

import { EXTREME, emptySummary, type Summary, setBins } from "../../math/statistics/summary.js";
import { MAX_KEY } from "../../math/statistics/wide.js";
import type { Leading } from "../runner.js";
import type { Machine } from "./machine.js";

/**
 * Computes the cells of consecutive instances. Cell c goes to `output` + c · `cellStride`, in groups of four f32 values
 * and then their four i32 exponents.
 */
export type BlockKernel = (first: number, count: number, output: number) => void;

export const GROUP_BYTES = 32;

/** Where, within a cell, the value of a block's i-th instance goes. */
export function placeOf(i: number): number {
  return GROUP_BYTES * (i >> 2) + 4 * (i & 3);
}

/** Merging a block rewrites every bin so far, so blocks are as large as memory and 16-bit counts allow. */
const BLOCK_VALUES = 2 ** 23;
const MAX_GROUPS = 4096;
/** Instances that `values` computes and copies at a time: few enough to stay in cache. */
const COPIED = 64;

export function overflowIn(first: number, count: number): Error {
  return new Error(`one of instances ${first} to ${first + count - 1} left the range of f32`);
}

export class Block {
  readonly capacity: number;
  readonly cellStride: number;
  private readonly at: Record<"values" | "scratch" | "keys" | "sums" | "extremes", number>;
  private readonly summary: Summary;

  constructor(
    private readonly machine: Machine,
    private readonly cells: number,
  ) {
    const groups = Math.min(MAX_GROUPS, Math.ceil(BLOCK_VALUES / (4 * cells)));
    this.capacity = 4 * groups;
    // An odd stride spreads the cells over the cache's sets.
    this.cellStride = GROUP_BYTES * (groups | 1);
    this.summary = emptySummary(cells);
    this.at = {
      values: machine.allocate(cells * this.cellStride),
      scratch: machine.allocate(machine.kernels.scratchBytes(MAX_KEY)),
      // The bins of one cell, until they are packed.
      keys: machine.allocate(4 * this.capacity),
      sums: machine.allocate(24 * this.capacity),
      extremes: machine.allocate(8 * EXTREME.length * cells),
    };
  }

  /** The cells themselves, instance by instance. */
  values(kernel: BlockKernel, first: number, count: number): Float32Array<ArrayBuffer> {
    const { cells, cellStride, at, machine } = this;
    const plain = new Float32Array(cells * count);
    const [floats, integers] = [new Float32Array(machine.buffer), new Int32Array(machine.buffer)];
    const most = Math.min(COPIED, this.capacity);
    for (let done = 0; done < count; done += most) {
      const length = Math.min(most, count - done);
      kernel(first + done, length, at.values);
      for (let cell = 0; cell < cells; cell++) {
        for (let i = 0; i < length; i++) {
          const word = (at.values + cell * cellStride + placeOf(i)) >>> 2;
          const value = floats[word];
          const exponent = integers[word + 4];
          if (!Number.isFinite(value)) throw overflowIn(first + done, length);
          plain[(done + i) * cells + cell] = exponent === 0 || value === 0 ? value : value * 2 ** exponent;
        }
      }
    }
    return plain;
  }

  /** The first instances of the last `run`. */
  leading(count: number): Leading {
    const { cells, cellStride, at, machine } = this;
    const [floats, integers] = [new Float32Array(machine.buffer), new Int32Array(machine.buffer)];
    return Array.from({ length: count }, (_, i) => {
      const own = new Float32Array(2 * cells);
      for (let cell = 0; cell < cells; cell++) {
        const word = (at.values + cell * cellStride + placeOf(i)) >>> 2;
        own[2 * cell] = floats[word];
        own[2 * cell + 1] = integers[word + 4];
      }
      return own;
    });
  }

  /** The summary is valid until the next call. */
  run(kernel: BlockKernel, first: number, count: number): Summary {
    const { cells, at, machine } = this;
    kernel(first, count, at.values);
    const bins = {
      keys: new Int32Array(machine.buffer, at.keys, count),
      sums: new Float64Array(machine.buffer, at.sums, 3 * count),
    };
    for (let cell = 0; cell < cells; cell++) {
      const values = at.values + cell * this.cellStride;
      const extremes = at.extremes + 8 * EXTREME.length * cell;
      const made = machine.kernels.binCell(values, count, first, at.scratch, MAX_KEY, at.keys, at.sums, extremes);
      if (made < 0) throw overflowIn(first, count);
      setBins(this.summary, cell, bins, 0, made);
    }
    const extremes = new Float64Array(machine.buffer, at.extremes, EXTREME.length * cells);
    return { ...this.summary, instances: count, extremes };
  }
}
