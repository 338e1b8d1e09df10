/** The WebGPU back end: a job's program computes the values of a batch of instances, and the reducer bins them. */

import type { Range } from "../../math/job.js";
import type { PlantedJob } from "../../math/linear/job.js";
import { type Summary, SummaryTotal } from "../../math/statistics/summary.js";
import { plusWeighted, type WeightedSums } from "../../math/statistics/weighted.js";
import { type AnyJob, plantedJobsOf } from "../backend.js";
import type { Leading, Runner, UseSummary } from "../runner.js";
import { type Budget, budgetOf } from "./batch.js";
import { Batcher } from "./batcher.js";
import type { DeviceLease } from "./device.js";
import { leadingReader } from "./leading.js";
import { krylovProgram, linearProgram } from "./linear/program.js";
import { onlineProgram } from "./online/program.js";
import type { Program } from "./program.js";
import { openReducer, type ReadCells, readValues } from "./reducer.js";
import { plantedProgram } from "./tails/program.js";
import { openWeigher, type Weigher } from "./weigher.js";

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
): Promise<{ batcher: Batcher; read: Weigher["read"] }> {
  const [program, { footprint, read }] = await Promise.all([plantedProgram(device, job), openWeigher(device, job)]);
  const footprints = [...program.footprints, footprint];
  return { batcher: new Batcher(device, budget, { ...program, footprints }, job.cells), read };
}

export async function openRunner(job: AnyJob, lease: DeviceLease): Promise<Runner> {
  const { device, software } = lease;
  const budget = budgetOf(lease);
  const [program, reduce, ...planted] = await Promise.all([
    programFor(device, job, budget),
    openReducer(device, software),
    ...plantedJobsOf(job).map((one) => openPlanted(device, budget, one)),
  ]);
  const batcher = new Batcher(device, budget, program, job.cells);

  async function run(range: Range, signal: AbortSignal, use: UseSummary, wanted = 0): Promise<void> {
    let total: SummaryTotal | undefined;
    let leading: Leading | undefined;
    const read: ReadCells<Summary> = async (...given) => {
      const summary = await reduce(...given);
      leading ??= await leadingReader(device, wanted)(...given);
      return summary;
    };
    await batcher.run(range, signal, read, (summary, { count }) => {
      if (count === range.count) return use(summary, leading ?? []);
      total ??= new SummaryTotal(job.cells);
      total.add(summary);
    });
    if (total) await use(total.current, leading ?? []);
  }

  async function values(range: Range, signal: AbortSignal): Promise<Float32Array> {
    const all = new Float32Array(job.cells * range.count);
    await batcher.run(range, signal, readValues, (cells, { first }) =>
      all.set(cells, job.cells * (first - range.first)),
    );
    return all;
  }

  async function weigh(index: number, range: Range, signal: AbortSignal): Promise<WeightedSums> {
    let total: WeightedSums | undefined;
    await planted[index].batcher.run(range, signal, planted[index].read, (sums) => {
      total = plusWeighted(total, sums);
    });
    return total as WeightedSums;
  }

  const { speed, instances, threads, cellWork } = software ? SOFTWARE_PACE : HARDWARE_PACE;
  const filling = Math.max(instances, threads / (program.lanes ?? threads));
  const grain = Math.min(batcher.largest, Math.ceil(Math.max(filling, (cellWork * job.cells) / job.work)));
  function close(): void {
    for (const each of [batcher, ...planted.map((one) => one.batcher)]) each.program.close?.();
    lease.release();
  }
  return { slots: 2, grain, speed, run, values, weigh, close };
}
