/** The hardware, and the back ends on it that are worth timing. */
import { availableParallelism, cpus, totalmem } from "node:os";
import { type BackendName, devices } from "avgcase";
import { hasFusedMultiplyAdd } from "../src/backends/cpu/fused.js";

export interface Target {
  backend: BackendName;
  hardware: "cpu" | "gpu" | "software";
  /** For a table's rows. */
  label: string;
}

export function describeMachine(): string {
  const memory = (totalmem() / 2 ** 30).toFixed(0);
  return [
    `CPU: ${cpus()[0]?.model.trim() ?? "unknown"}, ${availableParallelism()} cores, ${memory} GiB`,
    `Node: ${process.version} on ${process.platform} ${process.arch}, ${hasFusedMultiplyAdd() ? "with" : "without"} relaxed SIMD`,
  ].join("\n");
}

export async function findTargets(allowSoftware: boolean): Promise<Target[]> {
  const cpu: Target = { backend: "cpu", hardware: "cpu", label: "avgcase cpu" };
  const gpu = (await devices()).find(({ backend }) => backend === "webgpu");
  if (!gpu?.available) {
    console.log(`WebGPU: none (${gpu?.detail})`);
    return [cpu];
  }
  // `auto` takes WebGPU only on a real GPU.
  if (gpu.auto) {
    console.log(`WebGPU: ${gpu.detail}`);
    return [cpu, { backend: "webgpu", hardware: "gpu", label: "avgcase webgpu" }];
  }
  console.log(`WebGPU: ${gpu.detail}; this is no GPU${allowSoftware ? "" : ", so it is left out (see --software)"}`);
  return allowSoftware ? [cpu, { backend: "webgpu", hardware: "software", label: "avgcase webgpu (software)" }] : [cpu];
}
