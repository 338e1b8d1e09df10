/** Turns the values of planted instances into weighted sums: the host's side of shaders/reduce/weighted.wgsl. */
import weightedSource from "../../../shaders/reduce/weighted.wgsl?raw";
import wideSource from "../../../shaders/wide.wgsl?raw";
import type { PlantedJob } from "../../math/linear/job.js";
import { addSums, emptyWeighted, NO_TERMS, QUANTITY, SUM, type WeightedSums } from "../../math/statistics/weighted.js";
import { pipelineOf } from "./pipelines.js";
import type { Footprint } from "./program.js";
import { overflowIn, type ReadCells } from "./reducer.js";

const THREADS = 64;
/** So many terms of so many bits fit in a u32. */
const [STRIPE, LIMB_BITS] = [1024, 22];
/** The struct Sums, in 32-bit words. */
const STRUCT = { limbs: 3, exponent: 12, notFinite: 13, length: 16 };
/** Multiply-adds for one value. */
const VALUE_WORK = 150;

export interface Weigher {
  footprint: Footprint;
  read: ReadCells<WeightedSums>;
}

export async function openWeigher(device: GPUDevice, { weighed, rareWeight }: PlantedJob): Promise<Weigher> {
  const pipeline = await pipelineOf(device, "weighted", [wideSource, weightedSource], {
    THREADS,
    STRIPE,
    LIMB_BITS,
    NO_TERMS,
  });
  const stripeBytes = 4 * STRUCT.length * QUANTITY.length * weighed;
  const read: Weigher["read"] = async (batch, values, _cells, range) => {
    const stripes = Math.ceil(range.count / STRIPE);
    const stripeSums = batch.storage(stripeBytes * stripes);
    const params = Uint32Array.of(range.count, weighed, 0);
    new Float32Array(params.buffer)[2] = rareWeight;
    await batch.dispatch({
      pipeline,
      params,
      buffers: { 1: values, 2: stripeSums },
      workgroups: [Math.ceil((weighed * stripes) / THREADS)],
      work: VALUE_WORK * weighed * range.count,
      depth: VALUE_WORK * THREADS * Math.min(STRIPE, range.count),
    });
    const words = new Uint32Array(await batch.read(stripeSums));
    const { sums } = emptyWeighted(weighed);
    const part = new Float64Array(SUM.length);
    for (let from = 0, at = 0; from < words.length; from += STRUCT.length, at = (at + SUM.length) % sums.length) {
      if (words[from + STRUCT.notFinite]) throw overflowIn(range);
      part.fill(0)[SUM.exponent] = words[from + STRUCT.exponent] | 0;
      for (let limb = 0, unit = 8 / 2 ** LIMB_BITS; limb < STRUCT.limbs; limb++, unit /= 2 ** LIMB_BITS)
        for (let sum = 0; sum < 4; sum++) part[SUM.first + sum] += unit * words[from + 4 * limb + sum];
      addSums(sums, at, part);
    }
    return { instances: range.count, sums };
  };
  const footprint = { bytes: stripeBytes / STRIPE, work: VALUE_WORK * weighed, workgroups: weighed / STRIPE / THREADS };
  return { footprint, read };
}
