/** The routes that reduce a Gram matrix to tridiagonal form once, after which a step costs a few operations an entry. */
import chiSource from "../../../../shaders/chi.wgsl?raw";
import flatSource from "../../../../shaders/linear/flat.wgsl?raw";
import householderSource from "../../../../shaders/linear/householder.wgsl?raw";
import chainSource from "../../../../shaders/linear/operators/chain.wgsl?raw";
import fiveBandsSource from "../../../../shaders/linear/operators/five-bands.wgsl?raw";
import linksSource from "../../../../shaders/linear/operators/links.wgsl?raw";
import squaredSource from "../../../../shaders/linear/operators/squared.wgsl?raw";
import storedChainSource from "../../../../shaders/linear/operators/stored-chain.wgsl?raw";
import type { Range } from "../../../engine/backend.js";
import type { Ensemble } from "../../../linear/ensemble.js";
import type { LinearJob } from "../../../linear/job.js";
import type { Target } from "../../../linear/table.js";
import type { Batch } from "../batch.js";
import { exactTeam } from "../team.js";
import {
  BLOCK_BYTES,
  blocksIn,
  copiesOf,
  DRAW_WORK,
  dispatchLoop,
  isGame,
  linearPipeline,
  paramsOf,
  samplesOf,
  stateBlocks,
} from "./kernel.js";
import type { Operator, Route } from "./route.js";
import { neighbourOperator } from "./steps.js";

/** Fixed, because where the Gram matrix's sum is cut decides its rounding. A multiple of 4. */
const SAMPLES_TO_DISPATCH = 4096;

/** `gramSource` defines `gramLinks`, for links.wgsl. */
export function chainOperator(
  ensemble: Ensemble,
  chainSize: number,
  { gramSource = storedChainSource, storedSize = chainSize } = {},
): Pick<Route, "chain" | "operator"> {
  const links = chiSource + flatSource + gramSource + linksSource;
  const blocks = stateBlocks(ensemble, chainSize);
  function operator(on: Target): Operator {
    if (isGame(ensemble) || on === "operator") return neighbourOperator(links + chainSource, blocks, 3);
    return neighbourOperator(links + fiveBandsSource + squaredSource, blocks, 5);
  }
  return { chain: { chainSize, storedSize }, operator };
}

/** Each matrix has a diagonal, couplings and a start. */
export function chainBytes(ensemble: Ensemble, chainSize: number): number {
  return copiesOf(ensemble) * 3 * BLOCK_BYTES * blocksIn(chainSize);
}

export async function householderRoute(device: GPUDevice, job: LinearJob): Promise<Route> {
  const chainSize = job.ensemble.size;
  const samples = samplesOf(job.ensemble);
  const BLOCKS = blocksIn(chainSize);
  const lanes = 4 * BLOCKS;
  const team = exactTeam(device, lanes);
  const { GROUP } = team.constants;
  const pipeline = await linearPipeline(device, job.ensemble, [...team.sources, householderSource], {
    ...team.constants,
    BLOCKS,
  });
  const stride = Math.min(samples, SAMPLES_TO_DISPATCH);
  // The reduction's own work is spread over the samples.
  const turnWork = lanes * (DRAW_WORK + lanes) + (4 * lanes ** 3) / samples;
  const gramBytes = samples > stride ? BLOCK_BYTES * BLOCKS * lanes : BLOCK_BYTES;

  async function sample(batch: Batch, range: Range): Promise<GPUBuffer> {
    const chains = batch.storage(chainBytes(job.ensemble, chainSize) * range.count);
    const buffers = { 1: chains, 2: batch.storage(gramBytes * range.count) };
    await dispatchLoop(
      batch,
      { turns: samples, turnWork, copies: range.count },
      (begin, end) => ({
        pipeline,
        params: paramsOf(job, range, { begin, end, chainSize }),
        buffers,
        workgroups: [Math.ceil(range.count / GROUP)],
      }),
      stride,
    );
    return chains;
  }

  const footprint = {
    bytes: Math.max(chainBytes(job.ensemble, chainSize), gramBytes),
    work: stride * turnWork,
    workgroups: 1 / GROUP,
  };
  return { footprints: [footprint], ...chainOperator(job.ensemble, chainSize), sample };
}
