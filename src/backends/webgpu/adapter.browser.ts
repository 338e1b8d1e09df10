import { BackendError } from "../../base/errors.js";
import type { FoundAdapter } from "./describe.js";

/** The browser picks the adapter, so the caller must check whether it is a software one. */
export async function findAdapter(_options: { software: boolean }): Promise<FoundAdapter> {
  const { gpu } = navigator;
  if (!gpu)
    throw new BackendError("this browser has no WebGPU, or the page is not served over HTTPS or from localhost");
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new BackendError("the browser offers no WebGPU adapter");
  return { gpu, adapter };
}

/** Firefox looks for finished work only every 100 ms, or when something is submitted. */
export function whileWaiting(devices: Set<GPUDevice>): void {
  for (const { queue } of devices) queue.submit([]);
}
