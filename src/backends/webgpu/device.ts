/** One device is kept between runs, since making it and compiling its pipelines take longer than a small job. */
import { findAdapter } from "#adapter";
import { BackendError, messageOf } from "../../base/errors.js";
import { type Description, describeAdapter } from "./describe.js";
import { lossOf } from "./errors.js";

export interface DeviceLease extends Description {
  device: GPUDevice;
  release(): void;
}

interface Shared extends Description {
  gpu: GPU;
  device: GPUDevice;
  leases: number;
}

/** Asked for where the adapter has it. Larger buffers mean more large instances at a time. */
export const WANTED_BUFFER_BYTES = 512 * 2 ** 20;

let shared: Shared | undefined;
/** Remembered, so that `auto` does not search again for every run. */
let noRealGpu: BackendError | undefined;
/** Requests take turns, so that two runs that start together share one device. */
let queue: Promise<unknown> = Promise.resolve();

/** The caller's own device, which is never destroyed. */
export function borrowDevice(device: GPUDevice): DeviceLease {
  return { ...describeAdapter(device.adapterInfo), device, release(): void {} };
}

/** @param options.software Whether a software adapter will do. */
export function leaseDevice({ software }: { software: boolean }): Promise<DeviceLease> {
  const lease = queue.then(() => nextLease(software));
  queue = lease.then(
    () => {},
    () => {},
  );
  return lease;
}

/** Runs in flight keep the device until they end. */
export function releaseSharedDevice(): void {
  const retired = shared;
  shared = undefined;
  noRealGpu = undefined;
  if (retired?.leases === 0) destroyDevice(retired);
}

/** Dawn uses `gpu` until it has reported the loss, and crashes if that was collected. So this holds it for that long. */
export async function destroyDevice({ gpu, device }: Pick<Shared, "gpu" | "device">): Promise<GPU> {
  device.destroy();
  await device.lost;
  await new Promise((resolve) => setTimeout(resolve));
  return gpu;
}

async function nextLease(software: boolean): Promise<DeviceLease> {
  if (shared && (await lossOf(shared.device))) releaseSharedDevice();
  if (!software && !shared && noRealGpu) throw noRealGpu;
  try {
    shared ??= await openDevice(software);
  } catch (error) {
    noRealGpu = error instanceof BackendError ? error : new BackendError(messageOf(error), { cause: error });
    throw noRealGpu;
  }
  const held = shared;
  if (!software) refuseSoftware(held);
  held.leases++;
  let released = false;
  function release(): void {
    if (released) return;
    released = true;
    if (--held.leases === 0 && held !== shared) destroyDevice(held);
  }
  return { name: held.name, software: held.software, device: held.device, release };
}

async function openDevice(software: boolean): Promise<Shared> {
  const { gpu, adapter } = await findAdapter({ software });
  const description = describeAdapter(adapter.info);
  if (!software) refuseSoftware(description);
  const { maxStorageBufferBindingSize, maxBufferSize } = adapter.limits;
  const bytes = Math.min(WANTED_BUFFER_BYTES, maxStorageBufferBindingSize, maxBufferSize);
  const requiredLimits = description.software ? {} : { maxStorageBufferBindingSize: bytes, maxBufferSize: bytes };
  const requiredFeatures: GPUFeatureName[] = adapter.features.has("subgroups") ? ["subgroups"] : [];
  return { ...description, gpu, device: await adapter.requestDevice({ requiredLimits, requiredFeatures }), leases: 0 };
}

function refuseSoftware({ name, software }: Description): void {
  if (software) throw new BackendError(`the only adapter is ${name}`);
}
