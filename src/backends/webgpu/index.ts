/** The WebGPU back end: a job's program computes the values of a batch of instances, and the reducer bins them. */

import type { PlantedJob } from "../../math/linear/job.js";
import { type AnyJob, plantedJobsOf } from "../backend.js";
import type { Runner } from "../runner.js";
import { Batcher } from "./batcher.js";
import { type Budget, budgetOf } from "./budget.js";
import type { DeviceLease } from "./device.js";
import { krylovProgram, linearProgram } from "./linear/program.js";
import { onlineProgram } from "./online/program.js";
import type { Program } from "./program.js";
import { withLeading } from "./reduce/leading.js";
import { HARDWARE_SHAPE, openReducer, type Shape, SOFTWARE_SHAPE } from "./reduce/reducer.js";
import { openWeigher, type Weigher } from "./reduce/weigher.js";
import { plantedProgram } from "./tails/program.js";
import { collectValues } from "./values.js";

/** A range has enough instances to fill the device, and to outweigh what reducing a cell costs however few they are. */
const HARDWARE_PACE = { speed: 2e10, instances: 256, threads: 2 ** 17, cellWork: 2e4 };
const SOFTWARE_PACE = { speed: 1e8, instances: 2, threads: 8, cellWork: 2e4 };

function programFor(device: GPUDevice, job: AnyJob, budget: Budget): Promise<Program> {
  if (job.task === "estimate") return linearProgram(device, job);
  return job.task === "krylov" ? krylovProgram(device, job) : onlineProgram(device, job, budget);
}

async function openPlanted(
  device: GPUDevice,
  budget: Budget,
  job: PlantedJob,
  shape: Shape,
): Promise<{ batcher: Batcher; open: Weigher["open"] }> {
  const [program, { footprint, open }] = await Promise.all([
    plantedProgram(device, job),
    openWeigher(device, job, shape),
  ]);
  const footprints = [...program.footprints, footprint];
  return { batcher: new Batcher(device, budget, { ...program, footprints }, job.cells), open };
}

export async function openRunner(
  job: AnyJob,
  lease: DeviceLease,
  budget: Budget = budgetOf(lease, job),
): Promise<Runner> {
  const { device, software } = lease;
  const shape = software ? SOFTWARE_SHAPE : HARDWARE_SHAPE;
  const [program, reducer, ...planted] = await Promise.all([
    programFor(device, job, budget),
    openReducer(device, shape),
    ...plantedJobsOf(job).map((one) => openPlanted(device, budget, one, shape)),
  ]);
  const batcher = new Batcher(device, budget, program, job.cells);

  const { speed, instances, threads, cellWork } = software ? SOFTWARE_PACE : HARDWARE_PACE;
  const filling = Math.max(instances, threads / (program.lanes ?? threads));
  const grain = Math.min(batcher.largest(Infinity), Math.ceil(Math.max(filling, (cellWork * job.cells) / job.work)));
  return {
    slots: 2,
    grain,
    speed,
    readsBack: true,
    run: async (range, signal, use, leading = 0) =>
      use(...(await batcher.run(range, signal, withLeading(device, leading, reducer)))),
    values: (range, signal) => batcher.run(range, signal, collectValues),
    weigh: (index, range, signal) => planted[index].batcher.run(range, signal, planted[index].open),
    close(): void {
      for (const each of [batcher, ...planted.map((one) => one.batcher)]) each.program.close?.();
      lease.release();
    },
  };
}
