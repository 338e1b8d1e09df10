import type { Range } from "../../math/job.js";
import type { Batch } from "./batch.js";

/** What one instance adds to a batch. It bounds the batch's size. */
export interface Footprint {
  /** In the largest buffer. */
  bytes: number;
  /** Multiply-adds in the largest dispatch that cannot be cut shorter. */
  work: number;
  /** In the widest dispatch; a fraction where instances share one. */
  workgroups: number;
}

/** A job's kernels, compiled for one device. */
export interface Program {
  footprints: Footprint[];
  /** Threads to an instance, where they are so few that it takes more instances than usual to fill a device. */
  lanes?: number;
  /** Dispatches the work that fills `values`: a Wide (shaders/wide.wgsl) for each cell, then each instance. */
  compute(batch: Batch, range: Range, values: GPUBuffer): Promise<void>;
  /** Destroys what it keeps on the device between batches. The runner's `close` must call it. */
  close?(): void;
}
