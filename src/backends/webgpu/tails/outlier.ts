/** Hessenberg matrices with a planted eigenvalue: the host's side of shaders/tails/outlier.wgsl. */
import outlierSource from "../../../../shaders/tails/outlier.wgsl?raw";
import proposalSource from "../../../../shaders/tails/proposal.wgsl?raw";
import type { HessenbergEnsemble } from "../../../math/linear/ensembles/ensemble.js";
import type { PlantedJob } from "../../../math/linear/job.js";
import type { Outlier } from "../../../math/linear/tails/planting.js";
import { denseOperator, sampledMatrices } from "../linear/dense.js";
import { DRAW_WORK, TILE_BYTES } from "../linear/kernel.js";
import type { Route } from "../linear/route.js";
import { openKernel, packedProposals } from "./kernel.js";

export async function outlierRoute(device: GPUDevice, job: PlantedJob, outlier: Outlier): Promise<Route> {
  const { plainUntil, realUntil, threshold, real, pair, terms } = outlier;
  const { fullSize } = job.ensemble as HessenbergEnsemble;
  // A row takes half of terms² multiply-adds, each on three numbers in storage.
  const shape = {
    threads: 1,
    turns: fullSize,
    work: terms * (DRAW_WORK + terms / 2),
    traffic: 6 * terms ** 2,
    bytes: 4 * ((terms + 1) ** 2 + fullSize + 1),
  };
  const [matrices, kernel] = await Promise.all([
    sampledMatrices(device, job, TILE_BYTES),
    openKernel(device, job, "plant-outlier", [proposalSource, outlierSource], shape, { TERMS: terms }),
  ]);
  const packed = packedProposals([plainUntil, realUntil, threshold], [real, pair]);
  return {
    footprints: [...matrices.footprints, kernel.footprint],
    operator: (on) => denseOperator(job.ensemble, on, { STORED_START: true }),
    async sample(batch, range, values): Promise<GPUBuffer> {
      const tiles = await matrices.sample(batch, range, values);
      const buffers = { 1: tiles, 2: batch.storage(shape.bytes * range.count), 6: values, 7: batch.upload(packed) };
      await kernel.run(batch, range, buffers);
      return tiles;
    },
  };
}
