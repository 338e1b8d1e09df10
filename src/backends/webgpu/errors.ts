/** WebGPU throws nothing when work fails: the work is skipped, and buffers read as zeros. These find out why. */
import { type BackendError, Fault, GpuError } from "../../base/errors.js";

const FILTERS: GPUErrorFilter[] = ["validation", "internal", "out-of-memory"];
/** How two kinds of reason begin, so that `gpuError` can tell them from the rest. */
const [LOST, OUT_OF_MEMORY] = ["the device was lost", "out of memory"];

/** A smaller batch may fit. */
export class OutOfMemory extends GpuError {}

/**
 * Runs `calls` in error scopes. They are popped before this returns, so that concurrent runs keep their own errors.
 * The promise never rejects, and so may be awaited late.
 */
export function scoped<T>(device: GPUDevice, calls: () => T): [T, Promise<string | undefined>] {
  for (const filter of FILTERS) device.pushErrorScope(filter);
  let result: T;
  let reasons: Promise<string | undefined>[];
  try {
    result = calls();
  } finally {
    // The last scope comes first: a failed allocation is the cause of the invalid calls that follow it.
    reasons = FILTERS.toReversed().map((filter) =>
      device.popErrorScope().then(
        (error) => (error && filter === "out-of-memory" ? `${OUT_OF_MEMORY} (${error.message})` : error?.message),
        (error: Error) => error.message,
      ),
    );
  }
  return [result, Promise.all(reasons).then((found) => found.find((reason) => reason !== undefined))];
}

export function gpuError(reason: string, cause?: unknown): BackendError {
  const message = `WebGPU failed: ${reason.trim()}`;
  if (reason.startsWith(LOST)) return new Fault("webgpu", message, { cause });
  return new (reason.startsWith(OUT_OF_MEMORY) ? OutOfMemory : GpuError)(message, { cause });
}

const losses = new WeakMap<GPUDevice, { reason?: string }>();

/** Why the device is lost, if it is. */
export async function lossOf(device: GPUDevice): Promise<string | undefined> {
  const loss = losses.get(device) ?? {};
  if (!losses.has(device)) {
    losses.set(device, loss);
    device.lost.then(({ reason, message }) => {
      loss.reason = `${LOST} (${message || reason})`;
    });
  }
  // A round trip, which lets news of a recent loss arrive first.
  await scoped(device, () => {})[1];
  return loss.reason;
}
