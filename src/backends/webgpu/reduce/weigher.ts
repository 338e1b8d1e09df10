/** Turns the values of planted instances into weighted sums: the host's side of shaders/reduce/weighted.wgsl. */
import weightedSource from "../../../../shaders/reduce/weighted.wgsl?raw";
import wideSource from "../../../../shaders/wide.wgsl?raw";
import type { Range } from "../../../math/job.js";
import type { PlantedJob } from "../../../math/linear/job.js";
import {
  addSums,
  emptyWeighted,
  NO_TERMS,
  QUANTITY,
  SUM,
  type WeightedSums,
} from "../../../math/statistics/weighted.js";
import { pipelineOf } from "../pipelines.js";
import type { Footprint } from "../program.js";
import { type OpenCollector, overflowIn, VALUE_BYTES } from "../values.js";
import { trafficWork } from "../work.js";
import type { Shape } from "./reducer.js";

/** So many terms of so many bits fit in a u32. */
const [TERMS, LIMB_BITS] = [256, 24];
/** A quantity has three limbs of four sums in two halves, and an exponent. A cell has its quantities, and a flag. */
const HALVES = 24;
const CELL_WORDS = QUANTITY.length * (HALVES + 1) + 1;
/** Multiply-adds for one value, which is read twice with its weight, and for a thread's share of the sums. */
const [VALUE_WORK, THREAD_WORK] = [150 + trafficWork(4 * VALUE_BYTES), 500];

export interface Weigher {
  footprint: Footprint;
  open: OpenCollector<WeightedSums>;
}

export async function openWeigher(
  device: GPUDevice,
  { weighed, rareWeight }: PlantedJob,
  { THREADS }: Shape,
): Promise<Weigher> {
  const constants = { THREADS, TERMS, LIMB_BITS, NO_TERMS };
  const pipeline = await pipelineOf(device, "weighted", [wideSource, weightedSource], constants);
  const part = THREADS * TERMS;
  const [rareBits] = new Uint32Array(Float32Array.of(rareWeight).buffer);

  const open: Weigher["open"] = (batch, _cells, { count: instances }) => {
    const { sums } = emptyWeighted(weighed);
    async function add(values: GPUBuffer, range: Range): Promise<void> {
      const groups = weighed * Math.ceil(range.count / part);
      const partSums = batch.storage(4 * CELL_WORDS * groups);
      const work = VALUE_WORK * Math.min(part, range.count) + THREAD_WORK * THREADS;
      await batch.dispatchInSlices(groups, work, (first) => ({
        pipeline,
        params: Uint32Array.of(range.count, weighed, rareBits, first),
        buffers: { 1: values, 2: partSums },
      }));
      addParts(sums, new Uint32Array(await batch.read(partSums)), range);
    }
    return { add, finish: async () => ({ instances, sums }) };
  };
  return { footprint: { bytes: (4 * CELL_WORDS * weighed) / part, work: 0, workgroups: 0 }, open };
}

function addParts(into: Float64Array, words: Uint32Array, range: Range): void {
  const part = new Float64Array(SUM.length);
  const limbUnit = 2 ** -LIMB_BITS;
  for (let cell = 0, at = 0; cell < words.length; cell += CELL_WORDS) {
    const flag = cell + CELL_WORDS - 1;
    if (words[flag]) throw overflowIn(range);
    for (let from = cell; from < flag; from += HALVES + 1, at = (at + SUM.length) % into.length) {
      part[SUM.exponent] = NO_TERMS + words[from + HALVES];
      for (let sum = 0; sum < 4; sum++) {
        let total = 0;
        for (let half = from + HALVES - 8 + 2 * sum; half >= from; half -= 8)
          total = (total + words[half] + words[half + 1] * 0x10000) * limbUnit;
        part[SUM.first + sum] = 8 * total;
      }
      addSums(into, at, part);
    }
  }
}
