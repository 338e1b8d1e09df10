/** The reduced engine's routes for a game and for least squares. */

import chiSource from "../../../../shaders/chi.wgsl?raw";
import bandsSource from "../../../../shaders/linear/bands.wgsl?raw";
import bandedSource from "../../../../shaders/linear/operators/banded.wgsl?raw";
import bandedRowsSource from "../../../../shaders/linear/operators/banded-rows.wgsl?raw";
import bidiagonalSource from "../../../../shaders/linear/operators/bidiagonal.wgsl?raw";
import fiveBandsSource from "../../../../shaders/linear/operators/five-bands.wgsl?raw";
import type { Range } from "../../../math/job.js";
import type { LinearJob } from "../../../math/linear/job.js";
import type { Batch } from "../batch.js";
import { trafficWork } from "../work.js";
import { BLOCK_BYTES, blocksIn, DRAW_WORK, linearPipeline, MAX_THREADS, paramsOf } from "./kernel.js";
import type { Route } from "./route.js";
import { neighbourOperator } from "./steps.js";
import { tridiagonalOperator } from "./tridiagonal.js";

/** To sample four rows and write them. */
const BLOCK_WORK = 32 * DRAW_WORK + trafficWork(3 * BLOCK_BYTES);

export async function bandedRoute(device: GPUDevice, job: LinearJob): Promise<Route> {
  const across = blocksIn(job.ensemble.size);
  const footprint = { bytes: 3 * BLOCK_BYTES * across, work: BLOCK_WORK * across, workgroups: across / MAX_THREADS };
  const pipeline = await linearPipeline(device, "bands", job.ensemble, [chiSource, bandsSource], {
    THREADS: MAX_THREADS,
  });

  async function sample(batch: Batch, range: Range): Promise<GPUBuffer> {
    const bands = batch.storage(footprint.bytes * range.count);
    await batch.dispatch({
      pipeline,
      params: paramsOf(job, range),
      buffers: { 1: bands },
      workgroups: [Math.ceil((across * range.count) / MAX_THREADS)],
      work: footprint.work * range.count,
      depth: BLOCK_WORK * MAX_THREADS,
    });
    return bands;
  }

  const { ensemble } = job;
  if (ensemble.form === "bidiagonal") {
    return {
      footprints: [footprint],
      ...tridiagonalOperator(ensemble, ensemble.size, { gramSource: bidiagonalSource }),
      sample,
    };
  }
  const operator = neighbourOperator(fiveBandsSource + bandedRowsSource + bandedSource, 2 * across, 5);
  return { footprints: [footprint], operator: () => operator, sample };
}
