/** A kernel of shaders/tails. Each gives an instance a few threads, which need no barrier. */
import chiSource from "../../../../shaders/chi.wgsl?raw";
import commonSource from "../../../../shaders/tails/common.wgsl?raw";
import wideSource from "../../../../shaders/wide.wgsl?raw";
import type { Range } from "../../../math/job.js";
import type { LinearJob } from "../../../math/linear/job.js";
import { cellsIn, type Proposal } from "../../../math/linear/tails/proposal.js";
import type { Batch } from "../batch.js";
import { linearPipeline, paramsOf, type Settings } from "../linear/kernel.js";
import type { Constants } from "../pipelines.js";
import type { Footprint } from "../program.js";

export const THREADS = 64;

export interface Shape {
  /** For each instance. */
  threads: number;
  /** Multiply-adds of one thread. */
  work: number;
  /** In the largest buffer that it writes, for each instance. */
  bytes?: number;
}

export interface Kernel {
  footprint: Footprint;
  /** A dispatch may be smaller than the kernel's shape. */
  run(
    batch: Batch,
    range: Range,
    buffers: Record<number, GPUBuffer>,
    settings?: Settings & Partial<Shape>,
  ): Promise<void>;
}

export async function openKernel(
  device: GPUDevice,
  job: LinearJob,
  sources: string[],
  shape: Shape,
  constants: Constants = {},
): Promise<Kernel> {
  const all = [wideSource, chiSource, commonSource, ...sources];
  const pipeline = await linearPipeline(device, "plant", job.ensemble, all, { ...constants, THREADS });
  return {
    footprint: { bytes: shape.bytes ?? 0, work: shape.threads * shape.work, workgroups: shape.threads / THREADS },
    run(batch, range, buffers, settings = {}): Promise<void> {
      const { threads, work } = { ...shape, ...settings };
      return batch.dispatch({
        pipeline,
        params: paramsOf(job, range, settings),
        buffers,
        workgroups: [Math.ceil((threads * range.count) / THREADS)],
        work: threads * work * range.count,
        depth: THREADS * work,
      });
    },
  };
}

/** The struct Planting of proposal.wgsl. */
export function packedProposals(numbers: number[], proposals: Proposal[]): Float32Array<ArrayBuffer> {
  const packed = Float32Array.from([...Array(8).fill(0), ...proposals.flatMap((proposal) => [...proposal])]);
  packed.set(numbers);
  let first = 0;
  for (const [index, proposal] of proposals.entries()) {
    packed.set([first, first + cellsIn(proposal)], 4 + 2 * index);
    first += cellsIn(proposal) + 1;
  }
  return packed;
}
