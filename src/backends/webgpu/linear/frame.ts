/** Joins a kernel to a route's operator, and dispatches its loop: the host's side of shaders/linear/frame.wgsl. */

import frameSource from "../../../../shaders/linear/frame.wgsl?raw";
import plainSource from "../../../../shaders/linear/modes/plain.wgsl?raw";
import playersSource from "../../../../shaders/linear/modes/players.wgsl?raw";
import skewSource from "../../../../shaders/linear/modes/skew.wgsl?raw";
import twoPartsSource from "../../../../shaders/linear/modes/two-parts.wgsl?raw";
import wideSource from "../../../../shaders/wide.wgsl?raw";
import type { Range } from "../../../math/job.js";
import { isGame } from "../../../math/linear/ensembles/ensemble.js";
import type { LinearJob } from "../../../math/linear/job.js";
import type { Target } from "../../../math/linear/table.js";
import type { Batch } from "../batch.js";
import type { Constants } from "../pipelines.js";
import type { Footprint } from "../program.js";
import { trafficWork } from "../work.js";
import { BLOCK_BYTES, dispatchLoop, linearPipeline, MAX_THREADS, paramsOf } from "./kernel.js";
import type { Route } from "./route.js";
import { type Share, shareOf } from "./share.js";

/** A step's two values. */
const RECORD_BYTES = 16;

/** Fills some of a batch's cells. */
export interface Stepper {
  footprint: Footprint;
  /** Threads to an instance, over all methods. */
  lanes: number;
  run(batch: Batch, range: Range, values: GPUBuffer, matrices?: GPUBuffer): Promise<void>;
}

/** What a kernel asks of a lane. */
export interface Needs {
  on: Target;
  /** In the struct Owned. */
  vectors: number;
  /** Beyond those that every kernel takes. */
  otherRegisters?: number;
}

export interface SteppingKernel extends Needs {
  name: string;
  sources: string[];
  constants: Constants;
  /** Of the struct Scalars. */
  scalarBytes: number;
  /** For each method in the dispatch. */
  firstCells: number[];
  rows: number;
  turns: number;
  /** The most in one turn: products with the operator, sums across the team, and vectors of Owned read or written. */
  cost: { products: number; sums: number; passes: number };
  /** Vectors in storage at binding 7, and how many of them a turn reads or writes at most. */
  kept?: { slots: number; passes: number };
  ownBuffers?(batch: Batch, threads: number): Record<number, GPUBuffer>;
}

export interface Layout extends Share {
  /** Vectors in a Block. */
  parts: number;
  /** Of the struct Owned. */
  ownedBytes: number;
}

export function layoutOf(device: GPUDevice, { ensemble }: LinearJob, route: Route, needs: Needs): Layout {
  const { blocks, lanes, factors, workRegisters = 0, sharesEdges } = route.operator(needs.on);
  const parts = isGame(ensemble) && needs.on === "operator" ? 2 : 1;
  const ownedBytes = BLOCK_BYTES * (parts * needs.vectors + factors);
  const share = shareOf(device, {
    blocks,
    lanes,
    // The edges of more lanes would not fit in the default 16 KiB of workgroup memory.
    mostLanes: sharesEdges ? MAX_THREADS / parts : MAX_THREADS,
    blockRegisters: ownedBytes / 4,
    otherRegisters: workRegisters + (needs.otherRegisters ?? 0),
  });
  return { ...share, parts, ownedBytes };
}

export async function openFrame(
  device: GPUDevice,
  job: LinearJob,
  route: Route,
  kernel: SteppingKernel,
): Promise<Stepper> {
  const { on, firstCells, rows, turns, cost, kept } = kernel;
  const operator = route.operator(on);
  const share = layoutOf(device, job, route, kernel);
  const { team, owned, inRegisters, parts, ownedBytes } = share;
  const { LANES, GROUP } = team.constants;
  const mode = parts === 2 ? [twoPartsSource, route.hasPlayers ? playersSource : skewSource] : [plainSource];
  const pipeline = await linearPipeline(
    device,
    `${kernel.name}-${operator.name}${inRegisters ? "" : "-in-storage"}`,
    job.ensemble,
    [wideSource, ...team.sources, share.source, ...mode, ...operator.sources, frameSource, ...kernel.sources],
    {
      ...{ ...operator.constants, ...team.constants, ...share.constants, ...kernel.constants },
      PARTS: parts,
      HAMILTONIAN: on === "hamiltonian",
    },
  );

  // These are for one instance and method.
  const shareBytes = ownedBytes * owned * LANES;
  const vectorBytes = parts * BLOCK_BYTES * owned * LANES;
  const scratchBytes = parts * BLOCK_BYTES * (operator.scratchBlocks ?? 0);
  const keptBytes = Math.max(1, kept?.slots ?? 0) * vectorBytes;
  const passes = cost.passes + (kept?.passes ?? 0);
  const arithmetic = parts * (cost.products * operator.work + 4 * passes * operator.blocks) + cost.sums * team.sumWork;
  const traffic =
    RECORD_BYTES +
    cost.products * (operator.matrixBytes ?? 0) +
    (inRegisters ? (kept?.passes ?? 0) * vectorBytes : passes * vectorBytes + cost.products * shareBytes);
  const turnWork = arithmetic + trafficWork(traffic);
  const setupWork = trafficWork(2 * shareBytes);

  async function run(batch: Batch, range: Range, values: GPUBuffer, matrices?: GPUBuffer): Promise<void> {
    const copies = range.count * firstCells.length;
    const buffers: Record<number, GPUBuffer> = { 6: values, ...kernel.ownBuffers?.(batch, LANES * copies) };
    if (matrices) buffers[1] = matrices;
    if (scratchBytes > 0) buffers[2] = batch.workspace(scratchBytes * copies, "scratch");
    if (kept) buffers[7] = batch.workspace(keptBytes * copies);
    await dispatchLoop(batch, { turns, turnWork, setupWork, copies, barriers: cost.sums }, (begin, end) => {
      // A loop that ends in its first dispatch saves nothing.
      const saved = end < turns ? copies : 1;
      buffers[4] ??= batch.workspace(shareBytes * (inRegisters ? saved : copies), "shares");
      buffers[5] ??= batch.storage(kernel.scalarBytes * LANES * saved);
      return {
        pipeline,
        params: paramsOf(job, range, { begin, end, ...route.tridiagonal, rows, turns, owned, firstCells }),
        buffers,
        workgroups: [Math.ceil(range.count / GROUP), firstCells.length],
      };
    });
  }

  const methods = firstCells.length;
  // A batch is kept small enough that its dispatches do not spend most of their time loading and saving.
  const work = methods * (setupWork + turnWork * Math.min(turns, Math.ceil(setupWork / turnWork)));
  const bytes = methods * Math.max(shareBytes, scratchBytes, keptBytes, kernel.scalarBytes * LANES);
  return { footprint: { bytes, work, workgroups: 1 / GROUP }, lanes: methods * LANES, run };
}
