/** Gram matrices with a planted direction: each becomes a whole chain, which is weighed and then stepped on. */
import productSource from "../../../../shaders/tails/chain-product.wgsl?raw";
import gaussianSource from "../../../../shaders/tails/gaussian.wgsl?raw";
import sphericalSource from "../../../../shaders/tails/spherical.wgsl?raw";
import spikeSource from "../../../../shaders/tails/spike.wgsl?raw";
import type { PlantedJob } from "../../../linear/job.js";
import type { Procedure } from "../../../linear/procedure.js";
import { f32Levels, type Spike } from "../../../linear/tails/planting.js";
import { chainBytes, chainOperator } from "../linear/chain.js";
import { blocksIn, DRAW_WORK } from "../linear/kernel.js";
import { lanczosChains } from "../linear/lanczos.js";
import type { Route, Sampler } from "../linear/route.js";
import { lanczosSize } from "../linear/routing.js";
import { openKernel } from "./kernel.js";
import { chainsOfRows, type PlantChains } from "./rows.js";

/** Multiply-adds for a link: to sample it, and for both contours. */
const LINK_WORK = { sample: 8 * DRAW_WORK, weigh: 1500 };

export function spikeRoutes(device: GPUDevice, job: PlantedJob, spike: Spike): (method: Procedure) => Promise<Route> {
  const { ensemble } = job;
  function shortSize(method: Procedure): number {
    const size = spike.entries === "gaussian" && method.kind !== "adaptive" ? lanczosSize(job, method) : 0;
    return size < ensemble.size ? size : 0;
  }
  const storedSize = Math.max(...job.methods.map(shortSize));
  const whole = wholeChains(device, job, spike);
  let short: Promise<Sampler> | undefined;
  return async (method) => {
    const chainSize = shortSize(method);
    if (chainSize === 0) return { ...(await whole), ...chainOperator(ensemble, ensemble.size) };
    short ??= shortened(device, job, whole, storedSize);
    return { ...(await short), ...chainOperator(ensemble, chainSize, { storedSize }) };
  };
}

async function wholeChains(device: GPUDevice, job: PlantedJob, spike: Spike): Promise<Sampler> {
  const bytes = chainBytes(job.ensemble, job.ensemble.size);
  const [source, weigh] = await Promise.all([
    spike.entries === "gaussian" ? gaussianChains(device, job) : chainsOfRows(device, job, spike),
    openKernel(device, job, [spikeSource, sphericalSource], {
      threads: 1,
      work: LINK_WORK.weigh * job.ensemble.size,
      bytes,
    }),
  ]);
  const packed = Float32Array.of(spike.centre, spike.radius, ...f32Levels(spike));
  return {
    footprints: [...source.footprints, weigh.footprint],
    async sample(batch, range, values): Promise<GPUBuffer> {
      const [chains, levels] = [batch.storage(bytes * range.count), batch.upload(packed)];
      await source.plant(batch, range, { chains, levels, values });
      await weigh.run(batch, range, { 1: chains, 6: values, 7: levels });
      return chains;
    },
  };
}

async function gaussianChains(device: GPUDevice, job: PlantedJob): Promise<PlantChains> {
  const shape = { threads: blocksIn(job.ensemble.size), work: 4 * LINK_WORK.sample };
  const kernel = await openKernel(device, job, [spikeSource, gaussianSource], shape);
  return {
    footprints: [kernel.footprint],
    plant: (batch, range, { chains, levels }) => kernel.run(batch, range, { 1: chains, 7: levels }),
  };
}

/** Lanczos from the start brings a whole chain back to the links that the steps reach. */
async function shortened(
  device: GPUDevice,
  job: PlantedJob,
  whole: Promise<Sampler>,
  chainSize: number,
): Promise<Sampler> {
  const shape = { threads: blocksIn(job.ensemble.size), work: 40 };
  const [matrices, product] = await Promise.all([whole, openKernel(device, job, [productSource], shape)]);
  return lanczosChains(device, job, chainSize, {
    matrices,
    stripes: 1,
    footprint: product.footprint,
    multiply: product.run,
  });
}
