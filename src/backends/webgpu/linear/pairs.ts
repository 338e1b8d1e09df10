/** Compares methods on each instance: the host's side of shaders/linear/pairs.wgsl. */
import pairsSource from "../../../../shaders/linear/pairs.wgsl?raw";
import wideSource from "../../../../shaders/wide.wgsl?raw";
import type { LinearJob } from "../../../math/linear/job.js";
import { OCTAVES } from "../../../math/statistics/wide.js";
import { pipelineOf } from "../pipelines.js";
import { trafficWork } from "../work.js";
import type { Stepper } from "./frame.js";
import { MAX_THREADS } from "./kernel.js";

/** For one ratio, with its three values. */
const PAIR_WORK = 50 + trafficWork(3 * 8);

/** It must run after the methods. */
export async function openPairs(device: GPUDevice, { pairs, cells }: LinearJob): Promise<Stepper> {
  const pipeline = await pipelineOf(device, "pairs", [wideSource, pairsSource], { THREADS: MAX_THREADS, OCTAVES });
  const compared = Uint32Array.from(pairs.flat());
  const footprint = { bytes: 0, work: PAIR_WORK * pairs.length, workgroups: pairs.length / MAX_THREADS };
  return {
    footprint,
    // So brief a dispatch need not fill the device.
    lanes: Number.POSITIVE_INFINITY,
    run: (batch, { count }, values) =>
      batch.dispatch({
        pipeline,
        params: Uint32Array.of(count, cells - pairs.length),
        buffers: { 1: batch.upload(compared), 2: values },
        workgroups: [Math.ceil(footprint.workgroups * count)],
        work: footprint.work * count,
        depth: PAIR_WORK * MAX_THREADS,
      }),
  };
}
