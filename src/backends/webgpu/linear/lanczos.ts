/** Reduces a large Gram matrix to a short tridiagonal: the host's side of shaders/linear/lanczos.wgsl and stripes.wgsl. */
import lanczosSource from "../../../../shaders/linear/lanczos.wgsl?raw";
import stripesSource from "../../../../shaders/linear/stripes.wgsl?raw";
import type { Range } from "../../../math/job.js";
import type { LinearJob } from "../../../math/linear/job.js";
import type { Batch } from "../batch.js";
import type { Footprint } from "../program.js";
import { type Team, teamOf } from "../team.js";
import { trafficWork } from "../work.js";
import { sampledMatrices } from "./dense.js";
import { BLOCK_BYTES, blocksIn, linearPipeline, paramsOf, samplesOf, TILE_BYTES, TURN_DEPTH } from "./kernel.js";
import type { SamplingStage } from "./route.js";
import { tridiagonalBytes } from "./tridiagonal.js";

/** Of a row of tiles, in registers. */
const TILES_TO_LANE = 4;
/** Rows of tiles. With fewer, writing the shares of a product would rival reading the matrix. */
const SHORTEST_STRIPE = 16;

/** Multiplies by the Gram matrix. It reads the matrices at binding 1 and the vectors at 2, and leaves a share for each stripe at 3. */
export interface GramProduct {
  matrices: SamplingStage;
  stripes: number;
  footprint: Footprint;
  multiply(batch: Batch, range: Range, buffers: Record<number, GPUBuffer>): Promise<void>;
}

function rowTeam(device: GPUDevice, across: number): Team {
  const lanes = Math.ceil(across / TILES_TO_LANE);
  return teamOf(device, lanes, lanes);
}

export async function stripedProduct(device: GPUDevice, job: LinearJob): Promise<GramProduct> {
  const [across, down] = [blocksIn(job.ensemble.size), blocksIn(samplesOf(job.ensemble))];
  const { sources, constants, sumWork } = rowTeam(device, across);
  const STRIPES = Math.ceil(down / Math.max(SHORTEST_STRIPE, Math.sqrt(down)));
  const STRIPE = Math.ceil(down / STRIPES);
  const [matrices, pipeline] = await Promise.all([
    sampledMatrices(device, job),
    linearPipeline(device, "stripes", job.ensemble, [...sources, stripesSource], {
      ...constants,
      OWNED: Math.ceil(across / constants.LANES),
      STRIPE,
      STRIPES,
    }),
  ]);
  // It also reads the two vectors, and writes its share of their products.
  const stripeWork = STRIPE * (4 * 16 * across + 8 * sumWork) + trafficWork((STRIPE + 1) * TILE_BYTES * across);
  const footprint = { bytes: 0, work: STRIPES * stripeWork, workgroups: STRIPES / constants.GROUP };
  const multiply: GramProduct["multiply"] = (batch, range, buffers) =>
    batch.dispatch({
      pipeline,
      params: paramsOf(job, range),
      buffers,
      workgroups: [Math.ceil((STRIPES * range.count) / constants.GROUP)],
      work: footprint.work * range.count,
      depth: stripeWork + 2 * STRIPE * TURN_DEPTH,
    });
  return { matrices, stripes: STRIPES, footprint, multiply };
}

/** The first links are the same however long the tridiagonal matrix is, so one serves every method. */
export async function lanczosTridiagonals(
  device: GPUDevice,
  job: LinearJob,
  tridiagonalSize: number,
  product: GramProduct,
): Promise<SamplingStage> {
  const { matrices, stripes } = product;
  const across = blocksIn(job.ensemble.size);
  const { sources, constants } = rowTeam(device, across);
  const pipeline = await linearPipeline(device, "lanczos", job.ensemble, [...sources, lanczosSource], {
    ...constants,
    STRIPES: stripes,
  });
  const vectorBytes = 2 * BLOCK_BYTES * across;
  const work = (stripes + 10) * (8 * across + trafficWork(vectorBytes));

  async function sample(batch: Batch, range: Range, values: GPUBuffer): Promise<GPUBuffer> {
    const { count } = range;
    const sampled = await matrices.sample(batch, range, values);
    const tridiagonals = batch.storage(tridiagonalBytes(job.ensemble, tridiagonalSize) * count);
    const [vectors, earlier, shares] = [1, 1, stripes].map((copies) => batch.storage(copies * vectorBytes * count));
    // A product is spread over many workgroups, and only the end of a dispatch waits for them all.
    for (let begin = 0; ; begin++) {
      await batch.dispatch({
        pipeline,
        params: paramsOf(job, range, { begin, tridiagonalSize }),
        buffers: { 1: tridiagonals, 2: vectors, 3: shares, 4: earlier },
        workgroups: [Math.ceil(count / constants.GROUP)],
        work: work * count,
        depth: work + TURN_DEPTH,
      });
      if (begin === tridiagonalSize) return tridiagonals;
      await product.multiply(batch, range, { 1: sampled, 2: vectors, 3: shares });
    }
  }

  const bytes = Math.max(tridiagonalBytes(job.ensemble, tridiagonalSize), stripes * vectorBytes);
  const footprint = { bytes, work, workgroups: 1 / constants.GROUP };
  return { footprints: [...matrices.footprints, product.footprint, footprint], sample };
}
