/** Joins a kernel to a route's operator: the host's side of shaders/linear/frame.wgsl. */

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
import { teamOf } from "../team.js";
import { BLOCK_BYTES, linearPipeline } from "./kernel.js";
import type { Route } from "./route.js";

/** Fills some of a batch's cells. */
export interface Stepper {
  footprint: Footprint;
  /** Threads to an instance, over all methods. */
  lanes: number;
  run(batch: Batch, range: Range, values: GPUBuffer, matrices?: GPUBuffer): Promise<void>;
}

/** A compiled kernel, with its sizes for one instance and method. */
export interface Frame {
  pipeline: GPUComputePipeline;
  LANES: number;
  GROUP: number;
  /** Of four entries, over all parts of the state. */
  blocks: number;
  vectorBytes: number;
  scratchBytes: number;
  /** Multiply-adds. */
  productWork: number;
  sumWork: number;
}

export async function openFrame(
  device: GPUDevice,
  { ensemble }: LinearJob,
  route: Route,
  on: Target,
  kernel: string[],
  kernelConstants: Constants,
): Promise<Frame> {
  const { sources, constants, blocks, lanes, work, scratchBlocks = 0 } = route.operator(on);
  const team = teamOf(device, lanes, blocks);
  const { LANES, GROUP } = team.constants;
  const skew = isGame(ensemble) && on === "operator";
  const parts = skew ? 2 : 1;
  const mode = skew ? [twoPartsSource, route.hasPlayers ? playersSource : skewSource] : [plainSource];
  const OWNED = Math.ceil(blocks / LANES);
  const pipeline = await linearPipeline(
    device,
    "steps",
    ensemble,
    [wideSource, ...team.sources, ...mode, ...sources, frameSource, ...kernel],
    { ...constants, ...team.constants, ...kernelConstants, OWNED, HAMILTONIAN: on === "hamiltonian" },
  );
  return {
    pipeline,
    LANES,
    GROUP,
    blocks: parts * blocks,
    vectorBytes: parts * BLOCK_BYTES * OWNED * LANES,
    scratchBytes: parts * BLOCK_BYTES * scratchBlocks,
    productWork: parts * work,
    sumWork: team.sumWork,
  };
}
