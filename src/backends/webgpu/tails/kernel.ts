/** A kernel of shaders/tails. Each gives an instance a few threads, which need no barrier. */
import chiSource from "../../../../shaders/chi.wgsl?raw";
import commonSource from "../../../../shaders/tails/common.wgsl?raw";
import wideSource from "../../../../shaders/wide.wgsl?raw";
import type { Range } from "../../../math/job.js";
import type { LinearJob } from "../../../math/linear/job.js";
import { cellsIn, type Proposal } from "../../../math/linear/tails/proposal.js";
import type { Batch } from "../batch.js";
import { dispatchLoop, linearPipeline, paramsOf, type Settings } from "../linear/kernel.js";
import type { Constants } from "../pipelines.js";
import type { Footprint } from "../program.js";
import { trafficWork } from "../work.js";

const THREADS = 64;

export interface Shape {
  /** For each instance. */
  threads: number;
  /** Of a loop that can stop after any turn, and runs from `begin` to `end`. */
  turns?: number;
  /** Multiply-adds of one thread in a turn, and the bytes that it reads and writes. */
  work: number;
  traffic: number;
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

function threadWork({ work, traffic }: Shape): number {
  return work + trafficWork(traffic);
}

export async function openKernel(
  device: GPUDevice,
  job: LinearJob,
  label: string,
  sources: string[],
  shape: Shape,
  constants: Constants = {},
): Promise<Kernel> {
  const all = [wideSource, chiSource, commonSource, ...sources];
  const pipeline = await linearPipeline(device, label, job.ensemble, all, { ...constants, THREADS });
  return {
    footprint: {
      bytes: shape.bytes ?? 0,
      work: shape.threads * threadWork(shape),
      workgroups: shape.threads / THREADS,
    },
    run(batch, range, buffers, settings = {}): Promise<void> {
      const { threads, turns = 1 } = { ...shape, ...settings };
      const work = threadWork({ ...shape, ...settings });
      const loop = { turns, turnWork: threads * work, copies: range.count, barriers: 0, depth: THREADS * work };
      return dispatchLoop(batch, loop, (begin, end) => ({
        pipeline,
        params: paramsOf(job, range, { begin, end, ...settings }),
        buffers,
        workgroups: [Math.ceil((threads * range.count) / THREADS)],
      }));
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
