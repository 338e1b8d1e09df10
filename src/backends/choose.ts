/** Picks a back end, and reports on all of them. */
/// <reference types="@webgpu/types" preserve="true" />
import { coreCount } from "#threads";
import { BackendError, messageOf } from "../base/errors.js";
import type { AnyJob, BackendName, DeviceReport, OpenBackend } from "./backend.js";
import { cpuName, cpuSpeed, openCpu } from "./cpu/index.js";
import { stopIdleWorkers } from "./cpu/pool.js";
import { openReference, REFERENCE_NAME } from "./reference/index.js";
import { borrowDevice, type DeviceLease, leaseDevice, releaseSharedDevice } from "./webgpu/device.js";

export interface BackendChoice {
  /** `auto` (the default) takes a real GPU, unless there is none or the job is short. A back end that is named is used or refused. */
  backend?: "auto" | BackendName;
  /** Workers of the CPU back end; by default one for each core. */
  threads?: number;
  /** A device of the caller's to run on. It is never destroyed. */
  device?: GPUDevice;
}

/** Opening a GPU and compiling a job's shaders take longer than this. */
const SHORT_SECONDS = 0.25;

/** @param instances All that the caller will run of this job and of others with its shaders. */
export async function openBackend(
  job: AnyJob,
  { backend = "auto", threads, device }: BackendChoice,
  instances = Infinity,
): Promise<OpenBackend> {
  if (backend === "reference") return openReference(job);
  if (backend === "cpu") return openCpu(job, threads);
  if (device) return openWebGpu(job, borrowDevice(device));
  if (backend === "webgpu") return openWebGpu(job, await leaseDevice({ software: true }));
  // The choice is by estimate, so that a spec always gets the same back end.
  const isShort = instances * job.work < SHORT_SECONDS * (threads ?? coreCount()) * cpuSpeed(job);
  const lease = isShort ? undefined : await realGpu();
  return lease ? openWebGpu(job, lease) : openCpu(job, threads);
}

/** The shaders load on demand: a page or a command that runs on the CPU does without them. */
async function openWebGpu(job: AnyJob, lease: DeviceLease): Promise<OpenBackend> {
  try {
    const { openRunner } = await import("./webgpu/index.js");
    return { backend: "webgpu", device: lease.name, runner: await openRunner(job, lease) };
  } catch (error) {
    lease.release();
    throw error;
  }
}

async function realGpu(): Promise<DeviceLease | undefined> {
  try {
    return await leaseDevice({ software: false });
  } catch (error) {
    if (error instanceof BackendError) return undefined;
    throw error;
  }
}

/** The back ends on this machine, and why one is missing. */
export async function devices(): Promise<DeviceReport[]> {
  const gpu: DeviceReport = { backend: "webgpu", available: false, auto: false, detail: "" };
  try {
    const { name, software, release } = await leaseDevice({ software: true });
    release();
    Object.assign(gpu, { available: true, auto: !software, detail: name });
  } catch (error) {
    gpu.detail = messageOf(error);
  }
  return [
    gpu,
    { backend: "cpu", available: true, auto: !gpu.auto, detail: cpuName() },
    { backend: "reference", available: true, auto: false, detail: REFERENCE_NAME },
  ];
}

/** Frees the GPU device and the workers that are kept between runs. A process exits by itself without this. */
export function dispose(): void {
  releaseSharedDevice();
  stopIdleWorkers();
}
