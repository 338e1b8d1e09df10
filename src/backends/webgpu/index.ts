/** The WebGPU back end: a job's program computes the values of a batch of instances, and the reducer bins them. */
import type { Range, Runner } from "../../engine/backend.js";
import { type Summary, SummaryTotal } from "../../engine/summary.js";
import type { AnyJob, OpenBackend } from "../backend.js";
import { Batch, type Budget, budgetOf, MAX_WORKGROUPS } from "./batch.js";
import type { DeviceLease } from "./device.js";
import { OutOfMemory } from "./errors.js";
import { krylovProgram, linearProgram } from "./linear/program.js";
import { onlineProgram } from "./online/program.js";
import type { Program } from "./program.js";
import { MOST_INSTANCES, openReducer, type ReadCells, readValues, VALUE_BYTES } from "./reducer.js";

/** A range has enough instances to fill the device, and to outweigh what reducing a cell costs however few they are. */
const HARDWARE_PACE = { speed: 2e10, instances: 256, threads: 2 ** 17, cellWork: 2e4 };
const SOFTWARE_PACE = { speed: 1e8, instances: 2, threads: 8, cellWork: 2e4 };

export async function openWebGpu(job: AnyJob, lease: DeviceLease): Promise<OpenBackend> {
  try {
    return { backend: "webgpu", device: lease.name, runner: await openRunner(job, lease) };
  } catch (error) {
    lease.release();
    throw error;
  }
}

function programFor(device: GPUDevice, job: AnyJob, budget: Budget): Promise<Program> {
  if (job.task === "estimate") return linearProgram(device, job);
  return job.task === "krylov" ? krylovProgram(device, job) : onlineProgram(device, job, budget);
}

async function openRunner(job: AnyJob, lease: DeviceLease): Promise<Runner> {
  const { device, software } = lease;
  const budget = budgetOf(lease);
  const [program, reduce] = await Promise.all([programFor(device, job, budget), openReducer(device, software)]);
  const footprints = [...program.footprints, { bytes: VALUE_BYTES * job.cells, work: 0, workgroups: 0 }];

  let fitting = MOST_INSTANCES;

  /** It grows with the budget of work. */
  function largestBatch(): number {
    const bounds = footprints.map(({ bytes, work, workgroups }) =>
      Math.min(budget.bufferBytes / bytes, budget.work / work, MAX_WORKGROUPS / workgroups),
    );
    return Math.max(1, Math.floor(Math.min(fitting, ...bounds)));
  }

  /** Computes a range in equal batches, and in smaller ones from the first time that memory runs out. */
  async function inBatches<T>(
    { first, count }: Range,
    signal: AbortSignal,
    read: ReadCells<T>,
    use: (cells: T, part: Range) => void,
  ): Promise<void> {
    for (let done = 0; done < count; ) {
      const part = {
        first: first + done,
        count: Math.ceil((count - done) / Math.ceil((count - done) / largestBatch())),
      };
      const batch = new Batch(device, budget, signal);
      try {
        const values = batch.storage(VALUE_BYTES * job.cells * part.count);
        await program.compute(batch, part, values);
        use(await read(batch, values, job.cells, part), part);
        done += part.count;
      } catch (error) {
        if (!(error instanceof OutOfMemory) || part.count === 1) throw error;
        fitting = Math.min(fitting, part.count >> 1);
      } finally {
        batch.destroy();
      }
    }
  }

  async function run(range: Range, signal: AbortSignal, use: (summary: Summary) => void): Promise<void> {
    let total: SummaryTotal | undefined;
    await inBatches(range, signal, reduce, (summary, { count }) => {
      if (count === range.count) return use(summary);
      total ??= new SummaryTotal(job.cells);
      total.add(summary);
    });
    if (total) use(total.current);
  }

  async function values(range: Range, signal: AbortSignal): Promise<Float32Array> {
    const all = new Float32Array(job.cells * range.count);
    await inBatches(range, signal, readValues, (cells, { first }) => all.set(cells, job.cells * (first - range.first)));
    return all;
  }

  const { speed, instances, threads, cellWork } = software ? SOFTWARE_PACE : HARDWARE_PACE;
  const filling = Math.max(instances, threads / (program.lanes ?? threads));
  const grain = Math.min(largestBatch(), Math.ceil(Math.max(filling, (cellWork * job.cells) / job.work)));
  function close(): void {
    program.close?.();
    lease.release();
  }
  return { slots: 2, grain, speed, run, values, close } as never;
}
