/** Gram matrices with a planted direction: each becomes a whole tridiagonal, which is weighed and then stepped on. */

import gaussianSource from "../../../../shaders/tails/gaussian.wgsl?raw";
import sphericalSource from "../../../../shaders/tails/spherical.wgsl?raw";
import spikeSource from "../../../../shaders/tails/spike.wgsl?raw";
import productSource from "../../../../shaders/tails/tridiagonal-product.wgsl?raw";
import type { PlantedJob } from "../../../math/linear/job.js";
import type { Procedure } from "../../../math/linear/procedure.js";
import { movesPlayers } from "../../../math/linear/procedure.js";
import { f32Levels, type Spike } from "../../../math/linear/tails/planting.js";
import { BLOCK_BYTES, blocksIn, DRAW_WORK } from "../linear/kernel.js";
import { lanczosTridiagonals } from "../linear/lanczos.js";
import { playersRoute } from "../linear/players.js";
import type { Route, SamplingStage } from "../linear/route.js";
import { lanczosSize } from "../linear/routing.js";
import { tridiagonalBytes, tridiagonalOperator } from "../linear/tridiagonal.js";
import { openKernel } from "./kernel.js";
import { type PlantTridiagonals, tridiagonalsOfRows } from "./rows.js";

/** Multiply-adds for a link: to sample it, and for both contours. */
const LINK_WORK = { sample: 8 * DRAW_WORK, weigh: 1500 };
/** A diagonal entry and a coupling, and about how often the contours read them. */
const [LINK_BYTES, WEIGHING_PASSES] = [8, 20];

export function spikeRoutes(device: GPUDevice, job: PlantedJob, spike: Spike): (method: Procedure) => Promise<Route> {
  const { ensemble } = job;
  function shortSize(method: Procedure): number {
    const size = spike.entries === "gaussian" && method.kind !== "adaptive" ? lanczosSize(job, method) : 0;
    return size < ensemble.size ? size : 0;
  }
  const storedSize = Math.max(...job.methods.map(shortSize));
  const whole = wholeTridiagonals(device, job, spike);
  let players: Promise<Route> | undefined;
  let short: Promise<SamplingStage> | undefined;
  return async (method) => {
    if (movesPlayers(method)) {
      players ??= whole.then((stage) => playersRoute(device, job, stage, method.firstPlayer));
      return players;
    }
    const tridiagonalSize = shortSize(method);
    if (tridiagonalSize === 0) return { ...(await whole), ...tridiagonalOperator(ensemble, ensemble.size) };
    short ??= shortened(device, job, whole, storedSize);
    return { ...(await short), ...tridiagonalOperator(ensemble, tridiagonalSize, { storedSize }) };
  };
}

async function wholeTridiagonals(device: GPUDevice, job: PlantedJob, spike: Spike): Promise<SamplingStage> {
  const bytes = tridiagonalBytes(job.ensemble, job.ensemble.size);
  const [source, weigh] = await Promise.all([
    spike.entries === "gaussian" ? gaussianTridiagonals(device, job) : tridiagonalsOfRows(device, job, spike),
    openKernel(device, job, "weigh-spherical", [spikeSource, sphericalSource], {
      threads: 1,
      work: LINK_WORK.weigh * job.ensemble.size,
      traffic: WEIGHING_PASSES * LINK_BYTES * job.ensemble.size,
      bytes,
    }),
  ]);
  const packed = Float32Array.of(spike.centre, spike.radius, ...f32Levels(spike));
  return {
    footprints: [...source.footprints, weigh.footprint],
    async sample(batch, range, values): Promise<GPUBuffer> {
      const [tridiagonals, levels] = [batch.storage(bytes * range.count), batch.upload(packed)];
      await source.plant(batch, range, { tridiagonals, levels, values });
      await weigh.run(batch, range, { 1: tridiagonals, 6: values, 7: levels });
      return tridiagonals;
    },
  };
}

async function gaussianTridiagonals(device: GPUDevice, job: PlantedJob): Promise<PlantTridiagonals> {
  const shape = {
    threads: blocksIn(job.ensemble.size),
    work: 4 * LINK_WORK.sample,
    traffic: tridiagonalBytes(job.ensemble, 4),
  };
  const kernel = await openKernel(device, job, "plant-gaussian", [spikeSource, gaussianSource], shape);
  return {
    footprints: [kernel.footprint],
    plant: (batch, range, { tridiagonals, levels }) =>
      kernel.run(batch, range, { 1: tridiagonals, 7: levels as GPUBuffer }),
  };
}

/** Lanczos from the start brings a whole tridiagonal back to the links that the steps reach. */
async function shortened(
  device: GPUDevice,
  job: PlantedJob,
  whole: Promise<SamplingStage>,
  tridiagonalSize: number,
): Promise<SamplingStage> {
  const shape = { threads: blocksIn(job.ensemble.size), work: 40, traffic: 6 * BLOCK_BYTES };
  const [matrices, product] = await Promise.all([
    whole,
    openKernel(device, job, "tridiagonal-product", [productSource], shape),
  ]);
  return lanczosTridiagonals(device, job, tridiagonalSize, {
    matrices,
    stripes: 1,
    footprint: product.footprint,
    multiply: product.run,
  });
}
